package assembler

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

var extremes = strings.Fields(`0 1 -1 2 3 8 31 32 63 64 65 127 128 255 256 65536 -65536 0x7fffffff 0x80000000 0xffffffff
	0x100000000 0x7fffffffffffffff 0x8000000000000000 0xfffffffffffffff0 . .-1 .+1 -. "" 1f 1b absent absent-. .text`)

// Changed bytes seldom get past the parser, so this changes words. CMODEL_DAMAGE sets the number of texts.
func TestScrambledTextsAreAssembledOrRefused(t *testing.T) {
	count := 500
	if n, err := strconv.Atoi(os.Getenv("CMODEL_DAMAGE")); err == nil {
		count = n
	}
	word := regexp.MustCompile(`"[^"\n]*"|[\w.]+|\s+|.`)
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		files, err := filepath.Glob("testdata/texts/*.s")
		require.NoError(t, err)
		var texts [][]string
		for _, file := range files {
			if isFor(cpu, file) {
				text, err := os.ReadFile(file)
				require.NoError(t, err)
				texts = append(texts, word.FindAllString(string(text), -1))
			}
		}
		opts, assembled := optionsFor(t, cpu, "-Itestdata/texts"), 0
		for seed := range count {
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			text, changes := scramble(random, texts[seed%len(texts)])
			err := Assemble(t.Context(), io.Discard, "text.s", text, opts)
			assert.NotContains(t, fmt.Sprint(err), "internal error", "seed %d: %s", seed, changes)
			if err == nil {
				assembled++
			}
		}
		assert.Greater(t, assembled, count/20)
	})
}

func scramble(random *rand.Rand, words []string) (text string, changes []string) {
	words = slices.Clone(words)
	// Most changes are to numbers.
	pick := func() int {
		at, isNumber := random.IntN(len(words)), random.IntN(3) > 0
		for tries := 0; tries < 50 && (words[at][0] < '.' || isNumber && words[at][0] > '9'); tries++ {
			at = random.IntN(len(words))
		}
		return at
	}
	for range 1 + random.IntN(2) {
		at, other := pick(), extremes[random.IntN(len(extremes))]
		if random.IntN(4) == 0 {
			other = words[pick()]
		}
		changes = append(changes, fmt.Sprintf("%q becomes %q", strings.Join(words[max(at-6, 0):at+1], ""), other))
		words[at] = other
	}
	return strings.Join(words, ""), changes
}
