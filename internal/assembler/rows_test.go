package assembler

// Every mnemonic is tried with operands of every shape, and held to GNU as.

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/syntax"
)

// shapes are those of operands. In their file, "<x> = a | b" gives choices, and each other line is a shape.
type shapes struct {
	lines   []string
	choices map[string][]string
}

func readShapes(t *testing.T, family string) *shapes {
	text, err := os.ReadFile("testdata/operands/" + family + ".txt")
	require.NoError(t, err)
	s := &shapes{lines: []string{""}, choices: map[string][]string{}}
	for line := range strings.Lines(string(text)) {
		if name, choices, ok := strings.Cut(strings.TrimSpace(line), " = "); ok {
			s.choices[name] = append(s.choices[name], strings.Split(choices, " | ")...)
		} else if name != "" {
			s.lines = append(s.lines, strings.Split(name, " ; ")...)
		}
	}
	return s
}

// fill chooses for each <x>. A name in capitals keeps its choice throughout the line.
func (s *shapes) fill(random *rand.Rand, line string) string {
	kept := map[string]string{}
	for start := strings.IndexByte(line, '<'); start >= 0; start = strings.IndexByte(line, '<') {
		end := start + strings.IndexByte(line[start:], '>') + 1
		name := line[start:end]
		if kept[name] == "" || name != strings.ToUpper(name) {
			kept[name] = s.choices[name][random.IntN(len(s.choices[name]))]
		}
		line = line[:start] + kept[name] + line[end:]
	}
	return line
}

// rowTrial says how to try one family.
type rowTrial struct {
	cpu    *judge.CPU
	family string
	// flags make GNU as take all that we do, and before starts each statement.
	flags  []string
	before string
	// others matches the mnemonics that GNU as lacks, or takes only under other flags.
	others string
}

var rowTrials = []rowTrial{
	{judge.X86, "x86", nil, "", `^$`},
	{judge.AArch64, "aarch64", []string{"-march=armv8.7-a+crypto+fp16+rng+memtag+sme"}, "", `^$`},
	{
		judge.PowerPC, "powerpc", []string{"-mgekko", "-mregnames"}, "", `^(fsqrts?\.?|dcba|m[ft]ocrf|mftb.?)$|` +
			embeddedPowerPC,
	},
	{judge.M68k, "m68k", nil, "", `^(call|jump|lea|pea)f$`},
	{judge.MIPS, "mips", nil, ".set mips1;", `^$`},
	{
		judge.MIPSEL, "mips", []string{"-mhard-float"}, ".set mips32r2;",
		`^(rfe|(lwc|swc|ldc|sdc|[mc][ft]c|c|cop)3|bc[03].*|[ls]wc0|c[ft]c0)$`,
	},
	{judge.H8300S, "h8300", nil, "", `^$`},
	{judge.H8300H, "h8300", nil, "", `^$`},
}

// embeddedPowerPC matches the mnemonics of the 405 and the 440.
const embeddedPowerPC = `^(n?mac|mul[chl]hw|dlmzb|wrtee|rfci|[di]c(cci|read)|icbt|tlb(re|we|sx))|` +
	`^m[ft](dcr|esr|dear|evpr|tsr|tcr|pit|srr[23]|zpr|pid|ccr0|(ia|da|dv)c\d|` +
	`sgr|dcwr|sler|su0r|db[cs]r.?|icdbdr|[di]ccr|sprg[4-7])$`

var inText = regexp.MustCompile(`\.text[-+]\d+`)

var faultyLine = regexp.MustCompile(`(?m)^\{standard input\}:(\d+): (.*)`)

var onlyItsLimit = regexp.MustCompile(`\blate\b|ext.*too large for field|^b(..|sr)\.?[sb] ext|^(ldr|str) q.*tprel|` +
	`^move?p.*(@[^(]|@$|[ ,]\(%\w+\))|^dblo|^jmpq ext|ext,%.*byte relocation|fx_size|Internal error`)

// behind ends each statement, so that none affects the next.
const behind = "\n.ascii \"\"\n"

func TestEveryRowAgreesWithGNUAs(t *testing.T) {
	for _, trial := range rowTrials {
		t.Run(trial.cpu.Name, func(t *testing.T) {
			t.Parallel()
			others := regexp.MustCompile(trial.others)
			trial.run(t, func(name string) bool { return !others.MatchString(name) })
		})
	}
}

func TestEmbeddedRowsAgreeWithGNUAs(t *testing.T) {
	for _, flag := range []string{"-m405", "-m440"} {
		trial := rowTrial{cpu: judge.PowerPC, family: "powerpc", flags: []string{flag, "-mregnames"}}
		trial.run(t, regexp.MustCompile(embeddedPowerPC).MatchString)
	}
}

func (trial *rowTrial) run(t *testing.T, wanted func(mnemonic string) bool) {
	full := os.Getenv("CMODEL_FULL") != ""
	opts, shapes := optionsFor(t, trial.cpu, trial.flags...), readShapes(t, trial.family)
	random := rand.New(rand.NewPCG(1, 2))
	accepts := func(line string) bool {
		a := &assembler{ctx: t.Context(), opts: &opts}
		err := a.guard(func() {
			a.open("")
			a.quiet = true
			a.read("", trial.before+line+"\nlate=3")
			a.layOut()
			a.fill()
		})
		require.NotContains(t, fmt.Sprint(err), "internal error", line)
		return err == nil
	}
	var taken, refused, unused []string
	for _, name := range slices.Compact(slices.Sorted(syntax.NewParser(opts.Target.CPU, nil).Mnemonics())) {
		if !wanted(name) || !full && random.IntN(12) != 0 {
			continue
		}
		before := len(taken)
		for round := 0; round < 2 || round < 60 && len(taken) == before && full; round++ {
			for _, shape := range shapes.lines {
				// A shape that suits gets more tries, good and bad.
				for try, tries := 0, 1; try < tries; try++ {
					line := name + " " + shapes.fill(random, shape)
					if accepts(line) {
						taken, tries = append(taken, line), 8
					} else if round < 2 {
						refused = append(refused, line)
					}
				}
			}
		}
		if len(taken) == before {
			unused = append(unused, name)
		}
	}
	taken = slices.Compact(taken)
	good, complaints := trial.sift(t, taken)
	wrong := trial.compare(t, good, opts)
	lacking, _ := trial.sift(t, refused)
	t.Logf("%d statements agree; of %d that we refuse, GNU as takes %d without a word; "+
		"%d mnemonics took no operands: %s",
		len(good)-len(wrong), len(refused), len(lacking), len(unused), few(unused, " "))
	if os.Getenv("CMODEL_ONLY") == "lacking" {
		t.Log(few(lacking, "\n"))
	}
	assert.Zero(t, len(complaints), "GNU as refuses:\n%s", few(complaints, "\n"))
	assert.Zero(t, len(wrong), "GNU as encodes otherwise:\n%s", few(wrong, "\n"))
}

// isOwnWay reports whether we mean to differ from the code of GNU as.
func (trial *rowTrial) isOwnWay(difference string) bool {
	line, theirs, _ := strings.Cut(difference, ": ")
	// It loads some floats from memory, and leaves some numbers to the H8's linker.
	leavesNumber := strings.HasPrefix(line, "li.") || trial.family == "h8300" && !strings.Contains(line, "ext")
	return leavesNumber && strings.Contains(theirs, "type") || faultsOfGNU.MatchString(line)
}

// faultsOfGNU are the statements that GNU as gets wrong: it drops an offset, stores relative to the PC, or misreads a
// late mask.
var faultsOfGNU = regexp.MustCompile(`^move?p.*(late|ext)|^move?m\S* #.*,\.|^(rlw|ins[lr]wi).*late`)

func few(lines []string, separator string) string {
	const most = 30
	var shown []string
	for i := 0; i < len(lines); i += len(lines)/most + 1 {
		shown = append(shown, lines[i])
	}
	return strings.Join(shown, separator)
}

func (trial *rowTrial) text(lines []string) string {
	var text strings.Builder
	for i, line := range lines {
		fmt.Fprintf(&text, "at%d: %s%s%s", i, trial.before, line, behind)
	}
	return text.String() + "at" + strconv.Itoa(len(lines)) + ":\nlate=3"
}

// sift returns the lines of which GNU as says nothing, and those that it refuses.
func (trial *rowTrial) sift(t *testing.T, lines []string) (good, refused []string) {
	// Some faults show only when there are no others.
	for good = slices.Clone(lines); ; {
		object, messages := gnu(t, trial.cpu, trial.text(good), trial.flags...)
		faults := faultyLine.FindAllStringSubmatch(messages, -1)
		for _, fault := range faults {
			n, _ := strconv.Atoi(fault[1])
			if i := min((n-1)/2, len(good)-1); good[i] != "" {
				// GNU as cannot wait for every number, nor leave every field to the linker.
				if !strings.HasPrefix(fault[2], "Warning") && !onlyItsLimit.MatchString(good[i]+" "+fault[2]) {
					refused = append(refused, good[i])
				}
				good[i] = ""
			}
		}
		if good = slices.DeleteFunc(good, func(line string) bool { return line == "" }); object != nil ||
			faults == nil {
			return good, refused
		}
	}
}

func (trial *rowTrial) compare(t *testing.T, lines []string, opts Options) []string {
	text := trial.text(lines)
	theirs, messages := gnu(t, trial.cpu, text, trial.flags...)
	require.NotNil(t, theirs, messages)
	ours, err := assemble(t, text, opts)
	require.NoError(t, err)
	return slices.DeleteFunc(differingStatements(t, lines, theirs, ours, opts), trial.isOwnWay)
}

// differingStatements compares what lies between the labels at0, at1 and so on.
func differingStatements(t *testing.T, lines []string, theirs, ours []byte, opts Options) (wrong []string) {
	want, got := viewOf(t, theirs, opts.Target.CPU), viewOf(t, ours, opts.Target.CPU)
	for i, line := range lines {
		from, to := "at"+strconv.Itoa(i), "at"+strconv.Itoa(i+1)
		x, y := want.stretch(".text", want.symbols[from], want.symbols[to]), got.stretch(".text", got.symbols[from],
			got.symbols[to])
		if want.symbols[from] != got.symbols[from] {
			// An earlier difference has moved the statement.
			x, y = inText.ReplaceAllString(x, ""), inText.ReplaceAllString(y, "")
		}
		if x != y {
			wrong = append(wrong, fmt.Sprintf("%s: %s, not %s", line, x, y))
		}
	}
	return wrong
}
