// Random scripts that put sections at the edges of each other's reach.

package conformance

import (
	"debug/elf"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/models"
)

// A strewer writes scripts for some objects.
type strewer struct {
	start, size uint64
	// staticLibc keeps the C library's constants beside its code, to which they hold 32-bit distances.
	staticLibc bool
	// reaches are those of the CPU's relocations.
	reaches []uint64
	// inputs are the patterns for the objects' sections, by the stem of their names.
	inputs [len(stems)][]string
}

var stems = [...]string{".text", ".rodata", ".data", ".bss"}

// tables are the sections that a script may place or leave as orphans.
var tables = strings.Fields(".plt .glink .got .got.plt .dynamic .eh_frame .eh_frame_hdr .gcc_except_table .init .fini")

func newStrewer(b workbench, sp space, objects []string) strewer {
	s := strewer{start: sp.start, size: sp.size}
	target, err := models.Lookup(b.cpu.Name)
	require.NoError(b, err)
	for _, info := range target.CPU.Relocs {
		if _, hi := info.Field.Range(); hi > 0 && uint64(hi) < sp.size {
			s.reaches = append(s.reaches, 1<<bits.Len64(uint64(hi)))
		}
	}
	s.reaches = append(s.reaches, sp.size/2)
	slices.Sort(s.reaches)
	s.reaches = slices.Compact(s.reaches)
	for _, object := range objects {
		file, err := elf.Open(object)
		require.NoError(b, err)
		for _, section := range file.Sections {
			if i := slices.IndexFunc(stems[:], func(stem string) bool { return strings.HasPrefix(section.Name, stem) }); i >= 0 {
				s.inputs[i] = append(s.inputs[i], fmt.Sprintf("*%s(%s)", filepath.Base(object), section.Name))
			}
		}
		require.NoError(b, file.Close())
	}
	return s
}

var fileAndBrackets = regexp.MustCompile(`\*part.\.o\(|\)`)

// outputs deals the objects' sections out among a few of each kind. The C library's keep the usual names.
// With oneRule, the linker is free to order each heap.
func (s *strewer) outputs(random *rand.Rand, oneRule bool) []string {
	outputs := []string{
		".init_array : { KEEP(*(SORT(.init_array.*) .init_array)) }",
		".fini_array : { KEEP(*(SORT(.fini_array.*) .fini_array)) }",
		".tdata : { *(.tdata .tdata.*) } .tbss : { *(.tbss .tbss.*) }",
		".sdata : { *(.sdata .sdata.*) } .sbss : { *(.sbss .sbss.* .scommon) }",
		".common : { *(COMMON) }",
	}
	for i, stem := range stems {
		rest := fmt.Sprintf("%s : { EXCLUDE_FILE(*part?.o) *(%[1]s %[1]s.*) }", stem)
		if s.staticLibc && stem == ".rodata" {
			outputs[slices.IndexFunc(outputs, func(o string) bool { return strings.HasPrefix(o, ".text :") })] += " " + rest
		} else {
			outputs = append(outputs, rest)
		}
		heaps := make([][]string, 1+random.IntN(4))
		for _, pattern := range s.inputs[i] {
			k := random.IntN(len(heaps))
			heaps[k] = append(heaps[k], pattern)
		}
		for k, heap := range heaps {
			rules := strings.Join(heap, " ")
			if oneRule && len(heap) > 0 {
				rules = "*part?.o(" + fileAndBrackets.ReplaceAllString(rules, "") + ")"
			}
			outputs = append(outputs, fmt.Sprintf("%s%d : { %s }", stem, k, rules))
		}
	}
	for _, name := range tables {
		if random.IntN(4) > 0 {
			outputs = append(outputs, fmt.Sprintf("%s : { KEEP(*(%[1]s)) }", name))
		}
	}
	random.Shuffle(len(outputs), func(i, k int) { outputs[i], outputs[k] = outputs[k], outputs[i] })
	return outputs
}

// script starts each section about one reach behind an earlier one, or just ahead of a multiple of one.
func (s *strewer) script(random *rand.Rand, oneRule bool) string {
	var text strings.Builder
	fmt.Fprintf(&text, "SECTIONS {\n. = %#x + SIZEOF_HEADERS;\n.first : { LONG(0) }\n", s.start)
	left := s.size
	for i, output := range s.outputs(random, oneRule) {
		reach, slack := s.reaches[random.IntN(len(s.reaches))], 4*random.IntN(1<<random.IntN(9))
		slack = min(slack, int(min(reach, 1<<10)))
		switch kind := random.IntN(8); {
		case i == 0 || reach > left || kind == 0:
			reach = 0
		case kind == 1 && bits.OnesCount64(reach) == 1:
			fmt.Fprintf(&text, ". = MAX(ABSOLUTE(.), ALIGN(ABSOLUTE(.) + %d, %#x) - %[1]d);\n", slack, reach)
		default:
			earlier := i - 1 - random.IntN(min(i, 3))
			fmt.Fprintf(&text, ". = MAX(ABSOLUTE(.), at%d + %#x %c %d);\n", earlier, reach, "--+"[random.IntN(3)], slack)
		}
		left -= reach
		fmt.Fprintf(&text, "at%d = ABSOLUTE(.);\n%s\n", i, output)
	}
	return text.String() + "}\n"
}
