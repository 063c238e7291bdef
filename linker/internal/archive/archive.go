// Package archive reads ar files: GNU, thin and BSD ones. It reads in place,
// and looks at a member only when it is asked for.
package archive

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strconv"
	"strings"
	"unsafe"
)

const (
	magic     = "!<arch>\n"
	thinMagic = "!<thin>\n"

	// The member header: name, date, owner, group, mode, size and an end mark.
	headerSize = 60
	nameEnd    = 16
	sizeStart  = 48
	sizeEnd    = 58
)

var errDamaged = errors.New("the archive is truncated or damaged; build it again")

// Archive is an ar file.
type Archive struct {
	// Thin says that members are files, named relative to the archive.
	Thin bool
	// Index lists the symbols that members define. It is nil if there is none.
	Index []Entry

	data, longNames []byte
	first           uint64
}

// Entry is one row of an archive's index.
type Entry struct {
	Symbol string
	Member uint64 // the offset to give to [Archive.Member]
}

// Member is one file of an archive.
type Member struct {
	Name   string
	Offset uint64
	Data   []byte // nil in a thin archive
	next   uint64
}

// Is reports whether data starts as an archive does.
func Is(data []byte) bool {
	return bytes.HasPrefix(data, []byte(magic)) || bytes.HasPrefix(data, []byte(thinMagic))
}

// Read reads the index and the table of long names of data, which [Is] an archive.
func Read(data []byte) (*Archive, error) {
	a := &Archive{Thin: bytes.HasPrefix(data, []byte(thinMagic)), data: data, first: uint64(len(magic))}
	for a.first < uint64(len(data)) {
		m, err := a.Member(a.first)
		switch {
		case err != nil:
		case m.Name == "/":
			err = a.readIndex(m.Data, 4)
		case m.Name == "/SYM64/":
			err = a.readIndex(m.Data, 8)
		case m.Name == "//":
			a.longNames = m.Data
		case !strings.HasPrefix(m.Name, "__.SYMDEF"): // BSD's index is not used
			return a, nil
		}
		if err != nil {
			return nil, err
		}
		a.first = m.next
	}
	return a, nil
}

func (a *Archive) readIndex(b []byte, width int) error {
	number := func(i int) uint64 {
		if width == 4 {
			return uint64(binary.BigEndian.Uint32(b[i*width:]))
		}
		return binary.BigEndian.Uint64(b[i*width:])
	}
	if len(b) < width || number(0) >= uint64(len(b)/width) {
		return errDamaged
	}
	a.Index = make([]Entry, number(0))
	names := text(b[(len(a.Index)+1)*width:])
	for i := range a.Index {
		name, rest, ok := strings.Cut(names, "\x00")
		if !ok {
			return errDamaged
		}
		a.Index[i], names = Entry{name, number(i + 1)}, rest
	}
	return nil
}

// Members returns every member.
func (a *Archive) Members() ([]Member, error) {
	var all []Member
	for at := a.first; at < uint64(len(a.data)); {
		m, err := a.Member(at)
		if err != nil {
			return nil, err
		}
		all, at = append(all, m), m.next
	}
	return all, nil
}

// First returns the contents of the first member, or nil.
func (a *Archive) First() []byte {
	m, _ := a.Member(a.first) // an empty archive has none
	return m.Data
}

// Member returns the member whose header is at the given offset.
func (a *Archive) Member(offset uint64) (Member, error) {
	if offset > uint64(len(a.data)) || uint64(len(a.data))-offset < headerSize {
		return Member{}, errDamaged
	}
	header, rest := text(a.data[offset:][:headerSize]), a.data[offset+headerSize:]
	size, err := strconv.ParseUint(strings.TrimSpace(header[sizeStart:sizeEnd]), 10, 63)
	if err != nil || header[sizeEnd:] != "`\n" {
		return Member{}, errDamaged
	}
	m := Member{Name: strings.TrimRight(header[:nameEnd], " "), Offset: offset, next: offset + headerSize}
	isTable := m.Name == "/" || m.Name == "//" || m.Name == "/SYM64/"
	if isTable || !a.Thin {
		if size > uint64(len(rest)) {
			return Member{}, errDamaged
		}
		m.Data = rest[:size:size]
		m.next += size + size%2
	}
	if isTable {
		return m, nil
	}
	return m, a.resolveName(&m)
}

// resolveName follows "/offset" into GNU's table of long names, and
// "#1/length" to the start of a BSD member.
func (a *Archive) resolveName(m *Member) error {
	if digits, ok := strings.CutPrefix(m.Name, "#1/"); ok {
		length, err := strconv.ParseUint(digits, 10, 63)
		if err != nil || length > uint64(len(m.Data)) {
			return errDamaged
		}
		m.Name, m.Data = strings.TrimRight(text(m.Data[:length]), "\x00"), m.Data[length:]
		return nil
	}
	if digits, ok := strings.CutPrefix(m.Name, "/"); ok {
		start, err := strconv.ParseUint(strings.TrimRight(digits, " /"), 10, 63)
		if err != nil || start > uint64(len(a.longNames)) {
			return errDamaged
		}
		m.Name, _, _ = strings.Cut(text(a.longNames[start:]), "\n")
	}
	m.Name = strings.TrimSuffix(m.Name, "/")
	return nil
}

// text views b as a string without copying it.
func text(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
