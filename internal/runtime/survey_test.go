package runtime

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/codegen"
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

func TestEveryTargetCanStart(t *testing.T) {
	for _, name := range codegen.Targets() {
		p := Platforms()[name]
		for _, routine := range []string{p.entry, "setjmp", "longjmp"} {
			assert.Contains(t, p.routines, routine, name)
		}
	}
}
