package asmout

// The contents of variables: checking them, and writing them.

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"

	"github.com/cmodelgen/cmodel/isa"
)

// contents calls run and ref for the parts of a symbol in order, with the
// number of zero bytes ahead of each. It returns the number left at the end,
// and false if the parts overlap or overflow.
func contents(sym *isa.Symbol, run func(gap uint64, b []byte), ref func(gap uint64, r *isa.Ref)) (rest uint64, ok bool) {
	runs, refs, at := sym.Runs, sym.Refs, uint64(0)
	var pending isa.Run
	for {
		for len(pending.Bytes) == 0 && len(runs) > 0 {
			pending, runs = runs[0], runs[1:]
		}
		switch {
		case len(refs) > 0 && (len(pending.Bytes) == 0 || refs[0].Offset <= pending.Offset):
			if refs[0].Offset < at {
				return 0, false
			}
			ref(refs[0].Offset-at, &refs[0])
			at, refs = refs[0].Offset+uint64(refs[0].Size), refs[1:]
			if len(pending.Bytes) > 0 && pending.Offset < at { // A run may span a Ref, which wins.
				pending = isa.Run{Offset: at, Bytes: pending.Bytes[min(at-pending.Offset, uint64(len(pending.Bytes))):]}
			}
		case len(pending.Bytes) == 0:
			return sym.Size - at, at <= sym.Size
		case pending.Offset < at:
			return 0, false
		default:
			n := uint64(len(pending.Bytes))
			if len(refs) > 0 {
				n = min(n, refs[0].Offset-pending.Offset)
			}
			run(pending.Offset-at, pending.Bytes[:n])
			at = pending.Offset + n
			pending = isa.Run{Offset: at, Bytes: pending.Bytes[n:]}
		}
	}
}

func (f *file) checkData(index int) (err error) {
	sym, s := &f.symbols[index], f.sectionOf[index]
	if s == nil || len(sym.Runs)+len(sym.Refs) == 0 {
		return nil
	}
	filled := len(sym.Refs) > 0
	_, ok := contents(sym, func(_ uint64, b []byte) {
		filled = filled || len(bytes.TrimLeft(b, "\x00")) > 0
	}, func(_ uint64, ref *isa.Ref) {
		if err == nil {
			err = f.checkRef(ref, s)
		}
	})
	switch {
	case !ok:
		return errors.New("its contents are out of order, or larger than it")
	case filled && s.kind == elf.SHT_NOBITS:
		return fmt.Errorf("section %s can hold only zeros", s.name)
	}
	return err
}

func (f *file) checkRef(ref *isa.Ref, s *section) error {
	if f.symbol(ref.Target) == nil || ref.Minus != 0 && f.symbol(ref.Minus) == nil {
		return errors.New("it points to no symbol of the model")
	}
	if ref.Size > 8 || integerDirectives[ref.Size] == "" {
		return fmt.Errorf("it holds an address in %d bytes", ref.Size)
	}
	// GNU as folds an addend into a local symbol's offset in its section.
	if ref.Addend != 0 && f.format == Text && f.symbol(ref.Target).IsLocal() {
		f.keepRigid(ref.Target)
	}
	relocs := &f.dialect.Absolute
	if ref.Minus != 0 {
		relocs = &f.dialect.Relative
		to, from := f.home(ref.Target), f.home(ref.Minus)
		f.keepRigid(ref.Target)
		if from != nil && from == to {
			return nil
		}
		if from != s {
			return fmt.Errorf("ELF cannot express the distance from %s to %s", f.symbol(ref.Minus).Name, f.symbol(ref.Target).Name)
		}
	}
	if ref.Minus != 0 && f.format == Text && !f.assembles && f.dialect.NoDistancesInText {
		return fmt.Errorf("GNU as for %s cannot write the distance to another section: compile to an object, with -c", f.target.Name)
	}
	if relocs[ref.Size] == 0 {
		return fmt.Errorf("%s has no relocation for an address in %d bytes", f.target.Name, ref.Size)
	}
	return nil
}

// keepRigid stops the section of a symbol from shrinking, if that holds code.
func (f *file) keepRigid(t isa.Target) {
	if s := f.home(t); s != nil && s.flags&elf.SHF_EXECINSTR != 0 {
		s.rigid = true
	}
}

// home returns the section in which a symbol lies, or nil.
func (f *file) home(t isa.Target) *section {
	index, _ := f.base(t)
	return f.sectionOf[index]
}

func (f *file) data(index int) {
	sym, s := &f.symbols[index], f.sectionOf[index]
	f.out.enter(s)
	f.out.align(sym.Align)
	f.out.define(nil, isa.SymbolTarget.At(index), sym.Size)
	if s.kind == elf.SHT_NOBITS {
		f.out.zeros(sym.Size)
		return
	}
	rest, _ := contents(sym, func(gap uint64, b []byte) {
		f.out.zeros(gap)
		f.out.bytes(b)
	}, func(gap uint64, ref *isa.Ref) {
		if f.out.zeros(gap); ref.Minus == 0 {
			f.out.pointer(ref.Size, nil, ref.Target, ref.Addend)
		} else {
			f.out.difference(ref, f.home(ref.Minus) != f.home(ref.Target))
		}
	})
	f.out.zeros(rest)
}
