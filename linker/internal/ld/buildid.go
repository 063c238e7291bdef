package ld

import (
	"crypto/md5"
	"crypto/sha1"
	"debug/elf"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/elffile"
)

const (
	buildIDName = ".note.gnu.build-id"
	noteOwner   = "GNU\x00"
	buildIDAt   = 12 + len(noteOwner)
)

func (l *Link) makeBuildID() {
	const noteAlign, buildIDNote = 4, 3
	var id []byte
	switch style := l.Config.BuildID; style {
	case "":
		return
	case "sha1":
		id = make([]byte, sha1.Size)
	case "md5":
		id = make([]byte, md5.Size)
	default:
		id, _ = hex.DecodeString(strings.TrimPrefix(style, "0x")) // the command line has checked it
	}
	w := elffile.Writer{Format: l.Format}
	w.Long(uint32(len(noteOwner)), uint32(len(id)), buildIDNote)
	l.buildID = l.AddSection(buildIDName, elf.SHT_NOTE, elf.SHF_ALLOC, noteAlign, nil)
	l.buildID.setData(slices.Concat(w.Bytes, []byte(noteOwner), id, make([]byte, -len(id)&(noteAlign-1))))
}

// writeBuildID hashes the hashes of the file's parts, which workers can share.
func (l *Link) writeBuildID() {
	const partSize = 256 << 10
	sum := map[string]func([]byte) []byte{
		"sha1": func(b []byte) []byte { sum := sha1.Sum(b); return sum[:] },
		"md5":  func(b []byte) []byte { sum := md5.Sum(b); return sum[:] },
	}[l.Config.BuildID]
	out := l.Bytes(l.buildID)
	if sum == nil || out == nil {
		return
	}
	parts := slices.Collect(slices.Chunk(l.Image, partSize))
	indexes(l, len(parts), func(i int) { parts[i] = sum(parts[i]) })
	copy(out[buildIDAt:], sum(slices.Concat(parts...)))
}
