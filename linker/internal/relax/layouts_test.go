package relax_test

// Random code in random layouts, for every CPU. The judge is the assembler: a
// relaxed program must equal one that was compiled in the forms that the linker chose.

import (
	"debug/elf"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/internal/survey"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

const layoutSections, layoutFunctions, layoutVariables = 3, 8, 3

// plainLadders returns the ladders whose longest form reaches any symbol by itself.
func plainLadders(target *models.Target) (numbers []int) {
	for number, l := range target.Ladders {
		if l == nil || len(l.Forms) < 2 {
			continue
		}
		longest := &l.Forms[len(l.Forms)-1]
		insts, cost := target.Describe(longest, aimedExample(l, isa.SymbolTarget.At(0)))
		plain := longest.Via <= models.Absolute && !longest.NeedsBase && !longest.NoSite
		if len(insts) > 0 && plain && l.Forms[0].Via != models.Nothing && cost.Max >= 1<<23-1 {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func aimedExample(l *models.Ladder, to isa.Target) isa.Inst {
	ref := l.Example
	ref.Target = to
	return ref
}

// randomModule emits the longest forms, or else those that a link has chosen.
func randomModule(t *testing.T, target *models.Target, seed uint64, chosen []survey.Site) *module {
	random, m, ladders := rand.New(rand.NewPCG(seed, 0)), newModule(t, target.Name), plainLadders(target)
	for i := range layoutFunctions {
		section := fmt.Sprint(".text.part", i*layoutSections/layoutFunctions)
		m.function(isa.Symbol{Name: fmt.Sprint("f", i), Binding: isa.Local, Section: section, Align: 1 << random.IntN(7)})
	}
	for i := range layoutVariables {
		m.add(isa.Symbol{Name: fmt.Sprint("v", i), Defined: true, Size: 16, Align: 16, Section: fmt.Sprint(".data.part", i), Refs: []isa.Ref{
			{Size: uint8(target.CPU.PointerSize), Target: isa.SymbolTarget.At(random.IntN(layoutFunctions))},
		}})
	}
	for _, f := range m.funcs {
		for range random.IntN(12) {
			f.nops(random.IntN(1 << random.IntN(7)))
			number := ladders[random.IntN(len(ladders))]
			l := target.Ladders[number]
			rung := len(l.Forms) - 1
			if chosen != nil {
				rung, chosen = chosen[0].Linked, chosen[1:]
			}
			var gaps [isa.MaxParts]int
			for part := range gaps {
				gaps[part] = random.IntN(3)
			}
			gaps[len(gaps)-1]++ // A call may have a delay slot.
			spread(f, number, rung, aimedExample(l, isa.SymbolTarget.At(random.IntN(len(m.symbols)))), gaps)
		}
		f.nops(1)
	}
	// On some CPUs a section is padded at its end, which relaxation does not repeat.
	for i := range layoutSections {
		m.function(isa.Symbol{Name: fmt.Sprint("end", i), Binding: isa.Local, Section: fmt.Sprint(".text.part", i), Align: 64}).nops(32)
	}
	return m
}

// spread emits a site with the same nops between its parts, whichever of them its form has.
func spread(f *function, ladder, rung int, ref isa.Inst, gaps [isa.MaxParts]int) {
	insts := private.Of(f.target).Build(&f.target.Ladders[ladder].Forms[rung], nil, ref)
	for part, gap := range gaps {
		for _, in := range insts {
			if in.Member.Part() == part {
				in.Member = isa.MemberOf(len(f.Sites), part)
				f.emit(in)
			}
		}
		f.nops(gap)
	}
	f.Sites = append(f.Sites, isa.Site{Reference: ref, Ladder: uint8(ladder), Rung: uint8(rung)})
}

// randomScript leaves gaps of about a power of two, where the reach of forms ends.
func randomScript(random *rand.Rand, addressBits int) string {
	var names []string
	for i := range layoutSections {
		names = append(names, fmt.Sprint(".text.part", i), fmt.Sprint(".data.part", i))
	}
	random.Shuffle(len(names), func(i, k int) { names[i], names[k] = names[k], names[i] })
	const room = 1 << 14 // more than any section takes
	script, address := "SECTIONS { . = 0x1000;\n", uint64(0x1000)
	for _, name := range names {
		gap := uint64(1)<<(6+random.IntN(min(addressBits-9, 28))) - uint64(random.IntN(2))<<random.IntN(6)*2
		switch address += room + gap; random.IntN(3) {
		case 0:
			script += fmt.Sprintf(". = %#x;\n", address)
		case 1:
			script += fmt.Sprintf(". += %#x;\n", gap)
		}
		script += fmt.Sprintf("%s : { *(%s) }\n", name, name)
	}
	return script + "}\n"
}

func contents(t *testing.T, result *linked) (lines []string) {
	file := open(t, result.Output)
	for _, s := range file.Sections {
		if strings.Contains(s.Name, ".part") {
			data, err := s.Data()
			require.NoError(t, err)
			lines = append(lines, fmt.Sprintf("%s %#x %x", s.Name, s.Addr, data))
		}
	}
	symbols, err := file.Symbols()
	require.NoError(t, err)
	for _, sym := range symbols {
		if elf.ST_TYPE(sym.Info) == elf.STT_FUNC {
			lines = append(lines, fmt.Sprintf("%s %#x %d", sym.Name, sym.Value, sym.Size))
		}
	}
	return lines
}

func TestRandomLayouts(t *testing.T) {
	const seeds = 80
	for _, target := range models.Targets() {
		t.Run(target.Name, func(t *testing.T) {
			shortened := 0
			for seed := range uint64(seeds) {
				script := randomScript(rand.New(rand.NewPCG(seed, 1)), int(target.AddressBits))
				object := randomModule(t, target, seed, nil).write(asmout.Object)
				_, err := link(t, script, []string{"--no-relax"}, object)
				if err != nil && strings.Contains(err.Error(), "out of range") {
					continue
				}
				require.NoError(t, err, "seed %d", seed)
				relaxed := mustLink(t, script, nil, object)
				for _, site := range relaxed.Sites {
					require.LessOrEqual(t, site.Size, site.CompiledSize)
					shortened += min(site.CompiledSize-site.Size, 1)
				}
				rebuilt := randomModule(t, target, seed, slices.Clip(relaxed.Sites))
				rebuilt.options.NoRelax = true
				require.Equal(t, contents(t, mustLink(t, script, nil, rebuilt.write(asmout.Object))), contents(t, relaxed), "seed %d", seed)
			}
			assert.Greater(t, shortened, seeds)
		})
	}
}
