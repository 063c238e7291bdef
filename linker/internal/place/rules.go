package place

// Which rule of the script takes each input section.

import (
	"debug/elf"
	"slices"
	"sync"

	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// pattern is one section pattern of a rule.
type pattern struct {
	*script.SectionPattern
	Rule   *script.Rule
	Output *Output // nil for /DISCARD/
	item   *Item
}

func (p *pattern) matches(s *obj.Section, name string) bool {
	r := p.Rule
	if !p.Name.Match(name) || s.Flags&r.With != r.With || s.Flags&r.WithoutFlag != 0 {
		return false
	}
	if s.Object == nil {
		return r.Files.IsAny()
	}
	o := s.Object
	excludes := func(f script.FilePattern) bool { return f.Excludes(o.Archive, o.Member) }
	isSelected := r.Files.IsAny() || r.Files.Match(o.Archive, o.Member)
	return isSelected && !slices.ContainsFunc(r.Exclude, excludes) && !slices.ContainsFunc(p.Exclude, excludes)
}

type matcher struct {
	patterns []pattern
	index    script.Index
}

func (pl *Plan) newMatcher() *matcher {
	m := &matcher{patterns: pl.patterns}
	for i, p := range pl.patterns {
		m.index.Add(i, p.Name, p.Rule.Files.File, p.Rule.Files.Archive)
	}
	return m
}

// find returns one more than the index of the first pattern that takes s under a name, or zero.
func (m *matcher) find(s *obj.Section, name string) (first int32) {
	var files [2]string
	if s.Object != nil {
		files = [...]string{s.Object.Archive, s.Object.Member}
	}
	for candidates := range m.index.Candidates(name, files) {
		for _, i := range candidates {
			if first != 0 && i >= first {
				break
			}
			if m.patterns[i].matches(s, name) {
				first = i + 1
			}
		}
	}
	return first
}

func (pl *Plan) PatternOf(s *obj.Section) *pattern {
	if pl.State(s).Rule == 0 {
		return nil
	}
	return &pl.patterns[pl.State(s).Rule-1]
}

func (pl *Plan) matchRules() error {
	for again := true; again; again = pl.dropUnmetConstraint() {
		pl.matcher = pl.newMatcher()
		obj.All(pl.Job, pl.Objects, func(o *obj.Object) {
			for _, s := range o.Sections {
				if s.Live {
					pl.State(s).Rule = pl.matcher.find(s, s.ScriptName())
				}
			}
		})
	}
	pl.warnOfAbsentFiles()
	if err := pl.adoptConstructors(); err != nil {
		return err
	}
	obj.All(pl.Job, pl.Objects, func(o *obj.Object) {
		for _, s := range o.Sections {
			p := pl.PatternOf(s)
			if pl.State(s).keep = p != nil && p.Rule.Keep; p != nil && p.Output == nil ||
				p == nil && pl.Options.Orphans == "discard" {
				s.Discard()
			}
		}
	})
	return nil
}

func (pl *Plan) warnOfAbsentFiles() {
	present := sync.OnceValue(pl.FileNames)
	for i, p := range pl.patterns {
		files := p.Rule.Files
		if files.Name() == "" || i > 0 && pl.patterns[i-1].Rule == p.Rule {
			continue
		}
		if !present()[files.Name()] {
			pl.Warnf("%s: warning: this rule names %s, which is not in the link", p.Rule.Pos, files.Name())
		}
	}
}

// dropUnmetConstraint removes an output section whose inputs belie its ONLY_IF_RO or ONLY_IF_RW.
func (pl *Plan) dropUnmetConstraint() bool {
	for i, step := range pl.Steps {
		o := step.Output
		if o == nil || o.Spec.Constraint == script.Always {
			continue
		}
		writable := pl.LiveSections(func(s *obj.Section) bool {
			return s.Flags&elf.SHF_WRITE != 0 && pl.State(s).Rule != 0 && pl.PatternOf(s).Output == o
		})
		if (writable != nil) == (o.Spec.Constraint == script.OnlyIfWritable) {
			continue
		}
		pl.Steps = slices.Delete(pl.Steps, i, i+1)
		pl.patterns = slices.DeleteFunc(pl.patterns, func(p pattern) bool { return p.Output == o })
		if pl.Named[o.Name] == o {
			delete(pl.Named, o.Name)
			for _, later := range slices.Backward(pl.Steps) {
				if later.Output != nil && later.Output.Name == o.Name {
					pl.Named[o.Name] = later.Output
				}
			}
		}
		return true
	}
	return false
}

// MayMove reports whether the script would place a section under another name,
// and does not single it out from others that are named like family.
func (pl *Plan) MayMove(s *obj.Section, family, name string) bool {
	to := pl.matcher.find(s, name)
	return to != 0 && pl.patterns[to-1].Output != nil &&
		pl.State(s).Rule == pl.matcher.find(&obj.Section{Flags: s.Flags}, family)
}

func (pl *Plan) OutputFor(name string) *Output {
	if rule := pl.matcher.find(&obj.Section{Flags: elf.SHF_ALLOC | elf.SHF_WRITE}, name); rule != 0 {
		return pl.patterns[rule-1].Output
	}
	return nil
}

// HasRuleFor reports whether the scripts name a section, which is otherwise an orphan.
func (pl *Plan) HasRuleFor(s *obj.Section) bool { return pl.matcher.find(s, s.Name) != 0 }
