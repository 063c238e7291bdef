package load

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/bcfile"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/archive"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// Archive is an archive in use.
type Archive struct {
	*archive.Archive
	Name    string
	Names   []obj.Hashed  // of the index
	Symbols []*obj.Symbol // the same, interned at the first search
	members map[uint64]*Member
}

type Member struct {
	Offset uint64
	Path   string // if it is a file of its own
	Object *obj.Object
	Err    error
	Taken  bool

	parsing obj.Task
}

func (ld *Loader) openArchive(name string, data []byte) (*Archive, error) {
	a, err := archive.Read(data)
	if err != nil {
		return nil, err
	}
	if len(a.Index) == 0 && bcfile.Is(a.First()) {
		a.Index = nil // GNU ar cannot list the symbols of bitcode without a plugin
	}
	ar := &Archive{Archive: a, Name: name, members: map[uint64]*Member{}, Names: ld.Slabs.Names.Take(len(a.Index))}
	for i, e := range a.Index {
		ar.Names[i] = obj.Hash(unversioned(e.Symbol))
		if len(ar.Names[i].Name) < len(e.Symbol) { // a default version also serves those who ask for it by name
			ar.Index = append(ar.Index, e)
			ar.Names = append(ar.Names, obj.Hash(strings.Replace(e.Symbol, "@@", "@", 1)))
		}
	}
	return ar, nil
}

// Fetch returns the member at an offset, parsed.
func (ld *Loader) Fetch(ar *Archive, offset uint64) *Member {
	m := ld.member(ar, offset)
	ld.Await(&m.parsing)
	return m
}

// FetchAhead lets another worker parse it.
func (ld *Loader) FetchAhead(ar *Archive, offset uint64) {
	if ar.members[offset] == nil {
		ld.Expect(&ld.member(ar, offset).parsing)
	}
}

func (ld *Loader) member(ar *Archive, offset uint64) *Member {
	m := ar.members[offset]
	if m == nil {
		m = &Member{Offset: offset}
		m.parsing.Do, ar.members[offset] = func() { m.Err = ld.ParseMember(ar, m) }, m
	}
	return m
}

func (ld *Loader) ParseMember(ar *Archive, m *Member) error {
	file, err := ar.Member(m.Offset)
	if err != nil {
		return obj.FileError(ar.Name, err)
	}
	if ar.Thin {
		if m.Path = string([]byte(file.Name)); !filepath.IsAbs(m.Path) {
			m.Path = filepath.Join(filepath.Dir(ar.Name), m.Path)
		}
		if file.Data, err = ld.Read(m.Path); err != nil {
			return obj.FileError(ar.Name, err)
		}
	}
	o := &obj.Object{Name: ar.Name + "(" + file.Name + ")", Archive: ar.Name, Member: file.Name}
	if bcfile.Is(file.Data) {
		err = ld.parseBitcode(o, file.Data)
	} else if !elffile.IsELF(file.Data) {
		if err = NotAScript(file.Name, file.Data); err == nil {
			err = errors.New("it is not an ELF object")
		}
	} else if err = ld.parseELF(o, file.Data); err == nil && o.Library != nil {
		err = errors.New("a shared library cannot be a member of an archive")
	}
	if err != nil {
		return obj.FileError(o.Name, err)
	}
	m.Object = o
	return nil
}

func (ld *Loader) FetchAll(ar *Archive) (members []*Member, err error) {
	files, err := ar.Members()
	if err != nil {
		return nil, obj.FileError(ar.Name, err)
	}
	for _, file := range files {
		ld.FetchAhead(ar, file.Offset)
	}
	for _, file := range files {
		members = append(members, ld.Fetch(ar, file.Offset))
	}
	return members, nil
}

func unversioned(name string) string {
	name, _, _ = strings.Cut(name, "@@")
	return name
}
