package runtime

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
)

func TestOptionsSuitEveryObject(t *testing.T) {
	target, err := models.Lookup("aarch64")
	require.NoError(t, err)
	choose := func(recorded ...models.Options) []any {
		o := (&survey{recorded: recorded}).options(target, &aarch64Platform)
		return []any{o.Size, int(o.SmallData), o.SoftFloat}
	}
	small, medium := models.Options{Size: models.Small}, models.Options{Size: models.Medium, SmallData: 8, SoftFloat: true}
	assert.Equal(t, []any{models.Large, 0, false}, choose())
	assert.Equal(t, []any{models.Small, 0, false}, choose(small, small))
	assert.Equal(t, []any{models.Medium, 8, true}, choose(medium))
	assert.Equal(t, []any{models.Medium, models.AutoSmallData, true}, choose(medium, small))
}

// Most links take few routines, so this is where all are assembled.
func TestEveryRoutineAssembles(t *testing.T) {
	for _, name := range codegen.Targets() {
		target, err := models.Lookup(name)
		require.NoError(t, err)
		p := Platforms()[name]
		for _, format := range append(slices.Collect(maps.Keys(p.systems)), linker.ELF) {
			for i, cpu := range slices.Concat(target.CPUs(), target.CPUs()) {
				s := &supplier{platform: p, target: target, options: target.Defaults(models.Large)}
				s.options.CPU, s.options.SoftFloat, s.constantsArea = cpu, format == linker.PSEXE, true
				if i >= len(target.CPUs()) && !p.bare {
					s.options.Position, s.options.SmallData = models.PIE, 0
				}
				if err := s.suitFormat(format); cpu == models.MIPS32 && format == linker.PSEXE {
					assert.ErrorContains(t, err, "the PlayStation has MIPS I")
					continue
				}
				names := slices.Sorted(maps.Keys(s.routines.bodies))
				assert.Subset(t, names, []string{p.entry, "setjmp", "longjmp"}, name)
				_, needs, err := s.assemble(names)
				assert.NoError(t, err, "%s %v %+v", name, format, s.options)
				assert.NotEmpty(t, needs)
			}
		}
	}
}
