package ld

// The link map, the cross-reference table and the use of memory.

import (
	"cmp"
	"debug/elf"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/cmodelgen/cmodel/linker/internal/script"
)

func (l *Link) report() error {
	c := l.Config
	wantsMap := c.PrintMap || c.MapFile != ""
	if wantsMap {
		l.writeMap(&l.Map)
	}
	if c.CrossReference && wantsMap {
		l.writeCrossReference(&l.Map)
	} else if c.CrossReference {
		l.writeCrossReference(&l.Report)
	}
	if c.PrintMemory {
		l.writeMemoryUsage(&l.Report)
	}
	return nil
}

// writeMap follows GNU ld's headings and columns, which other tools read.
func (l *Link) writeMap(w io.Writer) {
	digits := int(2 * l.WordSize())
	row := func(name string, addr, size uint64, rest string) {
		const nameWidth = 15
		if len(name) > nameWidth {
			fmt.Fprintln(w, name)
			name = ""
		}
		fmt.Fprintf(w, "%-*s 0x%0*x %#10x%s\n", nameWidth, name, digits, addr, size, rest)
	}
	fmt.Fprint(w, "Archive member included to satisfy reference by file (symbol)\n\n")
	l.writeMembers(w)
	fmt.Fprint(w, "\nDiscarded input sections\n\n")
	defined := map[*Section][]*Symbol{}
	for _, o := range l.Objects {
		for _, s := range o.Sections {
			if !s.Live && s.Allocated() {
				row(" "+s.Name, 0, s.Size, " "+o.Name)
			}
		}
	}
	fmt.Fprintf(w, "\nMemory Configuration\n\n%-16s %-18s %-18s Attributes\n", "Name", "Origin", "Length")
	for _, r := range l.regions {
		fmt.Fprintf(w, "%-16s %-18s %-18s %s\n", r.Name, fmt.Sprintf("0x%0*x", digits, r.origin), fmt.Sprintf("0x%0*x", digits, r.length), r.Attributes)
	}
	fmt.Fprint(w, "\nLinker script and memory map\n")
	for _, sym := range l.symbols.all {
		if sym.Kind == Defined && l.variables[sym] == nil {
			defined[sym.Section] = append(defined[sym.Section], sym)
		}
	}
	label := func(addr uint64, name string) { fmt.Fprintf(w, "%16s0x%0*x%16s%s\n", "", digits, addr, "", name) }
	assignment := func(statement script.Statement) {
		if a, ok := statement.(*script.Assignment); ok && l.applies[a] != nil {
			label(l.applies[a].results[a], a.Symbol+" = ...")
		}
	}
	for _, step := range l.steps {
		o := step.output
		if assignment(step.Statement); o == nil || o.idle {
			continue
		}
		fmt.Fprintln(w)
		if o.LoadAddr == o.Addr {
			row(o.Name, o.Addr, o.Size, "")
		} else {
			row(o.Name, o.Addr, o.Size, fmt.Sprintf(" load address 0x%0*x", digits, o.LoadAddr))
		}
		for _, it := range o.items {
			assignment(it.Statement)
			for _, first := range it.sections {
				first.withIslands(func(s *Section) bool {
					if s.Size > 0 {
						row(" "+s.Name, s.Addr, s.Size, " "+s.Object.String())
					}
					slices.SortStableFunc(defined[s], func(a, b *Symbol) int { return cmp.Compare(a.Value, b.Value) })
					for _, sym := range defined[s] {
						label(sym.Address(0), sym.String())
					}
					return true
				})
			}
		}
	}
}

func (l *Link) writeMembers(w io.Writer) {
	wanters := map[*Symbol]*Object{}
	for _, o := range l.Objects {
		if sym := o.wantedFor; sym != nil && wanters[sym] != nil {
			fmt.Fprintf(w, "%s\n%30s%s (%s)\n", o, "", wanters[sym], sym)
		} else if sym != nil {
			fmt.Fprintf(w, "%s\n%30s(%s)\n", o, "", sym)
		} else if o.archive != "" {
			fmt.Fprintf(w, "%s\n%30s(--whole-archive)\n", o, "")
		}
		for _, sym := range o.Symbols {
			if sym.Bind != elf.STB_LOCAL && wanters[sym] == nil {
				wanters[sym] = o
			}
		}
	}
}

// writeCrossReference lists, for each symbol, the file that defines it and then those that mention it.
func (l *Link) writeCrossReference(w io.Writer) {
	files := map[*Symbol][]*Object{}
	for _, o := range l.Objects {
		for _, sym := range o.Symbols {
			if sym.Bind == elf.STB_LOCAL {
				continue
			}
			if files[sym] == nil && sym.Kind != Undefined {
				files[sym] = []*Object{sym.Object}
			}
			if o != sym.Object || sym.Kind == Undefined {
				files[sym] = append(files[sym], o)
			}
		}
	}
	fmt.Fprintf(w, "\nCross Reference Table\n\n%-49s File\n", "Symbol")
	for _, sym := range slices.SortedFunc(maps.Keys(files), func(a, b *Symbol) int { return cmp.Compare(a.Name, b.Name) }) {
		name := sym.String()
		for _, o := range files[sym] {
			fmt.Fprintf(w, "%-49s %s\n", name, o)
			name = ""
		}
	}
}

func (l *Link) writeMemoryUsage(w io.Writer) {
	exact := func(n uint64) string {
		for i, unit := range []string{"GB", "MB", "KB"} {
			if scale := uint64(1) << (30 - 10*i); n%scale == 0 && n > 0 {
				return fmt.Sprintf("%10d %s", n/scale, unit)
			}
		}
		return fmt.Sprintf(" %10d B", n)
	}
	fmt.Fprintln(w, "Memory region         Used Size  Region Size  %age Used")
	for _, r := range l.regions {
		used := r.highest - r.origin
		fmt.Fprintf(w, "%16s: %s%s    %6.2f%%\n", r.Name, exact(used), exact(r.length), 100*float64(used)/float64(max(r.length, 1)))
	}
}
