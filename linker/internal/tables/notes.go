package tables

// The notes that identify the output.

import (
	"crypto/md5"
	"crypto/rand"
	"crypto/sha1"
	"debug/elf"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

const (
	noteOwner      = "GNU\x00"
	noteHeaderSize = 12
	BuildIDAt      = noteHeaderSize + len(noteOwner)
	noteAlign      = 4
)

func (tb *Tables) note(owner string, kind uint32, contents []byte) []byte {
	w := elffile.Writer{Format: tb.Format}
	w.Long(uint32(len(owner)), uint32(len(contents)), kind)
	return slices.Concat(w.Bytes, []byte(owner), contents, make([]byte, -len(contents)&(noteAlign-1)))
}

func (tb *Tables) addNoteSection(name string, align uint64) *obj.Section {
	return tb.AddSection(name, elf.SHT_NOTE, elf.SHF_ALLOC, align, nil)
}

func (tb *Tables) addNote(name, owner string, kind uint32, contents []byte) *obj.Section {
	s := tb.addNoteSection(name, noteAlign)
	s.SetData(tb.note(owner, kind, contents))
	return s
}

func (tb *Tables) makeNotes() {
	const buildIDNote, packageNote = 3, 0xcafe1a7e
	if text := tb.Options.PackageMetadata; text != "" {
		tb.addNote(".note.package", "FDO\x00", packageNote, []byte(text+"\x00"))
	}
	var id []byte
	switch style := tb.BuildID; style {
	case "":
		return
	case "fast", "sha1":
		id = make([]byte, sha1.Size)
	case "md5":
		id = make([]byte, md5.Size)
	case "uuid":
		const uuidSize = 16
		id = make([]byte, uuidSize)
		rand.Read(id)
		id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80 // version 4, of RFC 4122
	default:
		id, _ = hex.DecodeString(strings.TrimPrefix(style, "0x")) // the command line has checked it
	}
	tb.BuildIDNote = tb.addNote(obj.BuildIDName, noteOwner, buildIDNote, id)
}
