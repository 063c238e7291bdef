package sizes

// The combinations of a sweep.

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

const (
	thresholdFlag = "-mlarge-data-threshold"
	smallDataFlag = "-G"
)

var levelNames = map[codegen.Level]string{codegen.O0: "0", codegen.O1: "1", codegen.O2: "2", codegen.Os: "s"}

// combinations come with relaxation varying fastest, so that a model's two rows stand together.
func (o *Options) combinations() []codegen.Options {
	sizes, relax := o.Models, o.Relax
	if len(sizes) == 0 && o.Code.Model == 0 {
		sizes = []models.Size{models.Small, models.Medium, models.Large}
	}
	if len(relax) == 0 && !o.Code.NoRelax {
		relax = []bool{false, true}
	}
	all := []codegen.Options{o.Code}
	all = vary(all, o.PIC, func(c *codegen.Options, on bool) { c.Position = either(on, codegen.PIE, codegen.NoPIC) })
	all = vary(all, o.Levels, func(c *codegen.Options, level codegen.Level) { c.Level = level })
	all = vary(all, sizes, func(c *codegen.Options, size models.Size) { c.Model = size })
	all = vary(all, o.Thresholds, func(c *codegen.Options, n uint64) { c.LargeDataThreshold = &n })
	all = vary(all, o.LargeDataGOT, func(c *codegen.Options, on bool) { c.LargeDataGOT = on })
	all = vary(all, o.SmallData, func(c *codegen.Options, n int64) { c.SmallData = &n })
	return vary(all, relax, func(c *codegen.Options, on bool) { c.NoRelax = !on })
}

func vary[T comparable](all []codegen.Options, values []T, set func(*codegen.Options, T)) (varied []codegen.Options) {
	if len(values) == 0 {
		return all
	}
	for _, code := range all {
		for _, value := range unique(values) {
			set(&code, value)
			varied = append(varied, code)
		}
	}
	return varied
}

func (p *Program) target() *models.Target { return p.Modules[0].Target() }

func (p *Program) modulesAt(level codegen.Level) []*codegen.Module {
	if modules := p.ModulesAt[level]; len(modules) > 0 {
		return modules
	}
	return p.Modules
}

// resolve returns the model that code chooses for a module of a program.
func resolve(m *codegen.Module, code codegen.Options) (models.Options, error) {
	private.Of(&code).ForProgram = true
	return m.Resolve(code)
}

func (p *Program) newRow(code codegen.Options) (Row, error) {
	o, err := resolve(p.Modules[0], code)
	s := Setting{
		Target: p.target().Name, Model: o.Size.String(), PIC: o.Position != models.Fixed, Relax: !code.NoRelax,
		Threshold: o.LargeDataThreshold, LargeData: either(o.LargeDataGOT, "got", "pcrel"), Level: levelNames[code.Level],
		SmallData: either(o.SmallData == models.AutoSmallData, "auto", strconv.FormatInt(o.SmallData, 10)), Code: code,
	}
	flags := []string{"--target=" + s.Target, "-mcmodel=" + s.Model}
	add := func(wanted bool, flag string) {
		if wanted {
			flags = append(flags, flag)
		}
	}
	add(code.Position != codegen.DefaultPosition, either(s.PIC, "-fPIE", "-fno-pic"))
	add(code.LargeDataThreshold != nil, fmt.Sprint(thresholdFlag, "=", s.Threshold))
	add(code.LargeDataGOT, "-mlarge-data=got")
	// Only --exe makes auto the default, and the flags must serve -c too.
	add(code.SmallData != nil || hasSmallData(p.target(), o), smallDataFlag+s.SmallData)
	// The flags for sources go to cmodel-cc, whose defaults are -O0 and the system's library.
	hasSources := p.ModulesAt != nil
	add(code.Level != codegen.O2 || hasSources, "-O"+s.Level)
	add(code.NoRelax, "-mno-relax")
	add(p.Libc == cmodel.SystemLibc, "--libc=system")
	add(p.Libc == cmodel.EmbeddedLibc && hasSources, "--libc=embedded")
	s.Flags = strings.Join(flags, " ")
	return Row{Setting: s, program: p}, err
}

// hasSmallData and hasLargeData report whether -G, or the threshold, does anything in a model.
func hasSmallData(t *models.Target, o models.Options) bool {
	return movesData(t, o, func(o *models.Options, n int64) { o.Size, o.SmallData = models.Medium, n })
}

func hasLargeData(t *models.Target, o models.Options) bool {
	return movesData(t, o, func(o *models.Options, n int64) { o.LargeDataThreshold = uint64(n) })
}

func movesData(t *models.Target, o models.Options, limit func(*models.Options, int64)) bool {
	section := func(n int64) string {
		limit(&o, n)
		m, err := models.New(t, o, []isa.Symbol{{Name: "probe", Defined: true, Size: 4}})
		if err != nil {
			return ""
		}
		return m.Symbols[0].Section
	}
	return section(0) != section(math.MaxInt32)
}
