package resolve

// Going through the command line in order.

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/linker/internal/load"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

func (pr *Program) readInputs() error {
	c := &pr.Options
	pr.namedFiles, pr.twins = script.FileNames{}, map[twinKey]*obj.Section{}
	pr.searchDirs = slices.Clone(c.SearchDirs)
	if err := pr.chooseTarget(); err != nil {
		return err
	}
	pr.markSymbols()
	// Scripts come first: they may name start-up files, folders and the entry point.
	scripts := make([]*script.Script, len(c.Inputs))
	sources := make([]*load.Source, len(c.Inputs))
	hasScript := slices.ContainsFunc(c.Inputs, func(in ldflags.Input) bool { return in.Kind == ldflags.Script })
	for i, in := range c.Inputs {
		var err error
		switch {
		case in.Kind == ldflags.Script, in.Kind == ldflags.DefaultScript && !hasScript:
			scripts[i], err = pr.readScript(pr.Locate(in.Name))
		case in.Kind == ldflags.Defsym:
			scripts[i], err = script.ParseDefsym(in.Name)
		case in.Kind != ldflags.File || in.Raw:
		case in.Data != nil:
			sources[i] = &load.Source{Name: in.Name, Data: in.Data}
			pr.loader.LoadAhead(sources[i])
		default:
			sources[i] = pr.sourceAt(in.Name)
			pr.loader.LoadAhead(sources[i])
		}
		if err != nil {
			return obj.ScriptError(err)
		}
		if scripts[i] != nil && in.Kind != ldflags.DefaultScript {
			pr.adopt(scripts[i])
		}
	}
	for i, in := range c.Inputs {
		if scripts[i] != nil && in.Kind == ldflags.DefaultScript { // it follows every --defsym
			pr.adopt(scripts[i])
		}
	}
	pr.firstImplicit = len(pr.Scripts)
	for _, in := range c.Inputs {
		if in.Kind == ldflags.Library {
			pr.loader.SearchAhead(c.Sysroot, pr.searchDirs, load.LibraryNames(in.Name, in.Static || pr.Relocatable))
		}
	}
	pr.seekEntry()
	for _, s := range scripts {
		if s != nil && s.Startup != "" {
			if err := pr.add(pr.sourceAt(pr.Locate(s.Startup)), ldflags.Mode{}); err != nil {
				return err
			}
		}
	}
	for i, in := range c.Inputs {
		if err := pr.addInput(in, sources[i], scripts[i]); err != nil {
			return err
		}
	}
	return nil
}

// markSymbols acts on the options that name symbols.
func (pr *Program) markSymbols() {
	c := &pr.Options
	for _, name := range slices.Concat(c.Undefined, c.Required) {
		pr.Intern(name).Flags |= obj.Required | obj.Mentioned
	}
	for _, name := range c.TraceSymbols {
		pr.Intern(name).Flags |= obj.Traced
	}
}

// seekEntry makes archives give up the entry point, once its name is known.
func (pr *Program) seekEntry() {
	name := pr.Options.Entry
	for _, s := range slices.Backward(pr.Scripts) {
		if name == "" {
			name = s.Entry
		}
	}
	if name == "" && pr.CPU != nil && !pr.Shared && !pr.Relocatable {
		if name = pr.CPU.Entry; name == "" {
			name = "_start"
		}
	}
	if name != "" {
		pr.Entry = pr.Intern(name)
		pr.Entry.Flags |= obj.Required
	}
}

// EntryPoint returns the address of the entry symbol, or the number that was given in its place.
func (pr *Program) EntryPoint() (addr uint64, known bool) {
	switch {
	case pr.Entry == nil:
		return 0, false
	case pr.Entry.Kind == obj.Defined:
		return pr.Entry.Address(0), true
	}
	addr, err := strconv.ParseUint(pr.Entry.Name, 0, 64)
	return addr, err == nil
}

func (pr *Program) addInput(in ldflags.Input, src *load.Source, s *script.Script) (err error) {
	switch in.Kind {
	case ldflags.StartGroup:
		pr.openGroups = append(pr.openGroups, len(pr.lazy))
		return nil
	case ldflags.EndGroup:
		return pr.endGroup()
	case ldflags.Script, ldflags.DefaultScript, ldflags.Defsym:
		if s == nil {
			return nil
		}
		err := errors.Join(pr.addScriptInputs(s, "", in.Mode), pr.addNamedByRules(s, in.Mode))
		if in.Kind != ldflags.DefaultScript { // which counts as the last input
			pr.reachAssignments(s)
		}
		return err
	case ldflags.JustSymbols:
		return pr.addJustSymbols(in.Name)
	case ldflags.Library:
		src, err = pr.findLibrary(in.Name, in.Static || pr.Relocatable)
		if pr.leaveToRuntime(in.Name, err == nil) && err != nil {
			return nil
		} else if err != nil {
			return err
		}
	default:
		if in.Raw {
			return pr.addRaw(in)
		}
	}
	return pr.add(src, in.Mode)
}

func (pr *Program) endGroup() error {
	last := len(pr.openGroups) - 1
	if last < 0 {
		return cli.Usagef("--end-group has no --start-group before it")
	}
	first := pr.openGroups[last]
	pr.openGroups = pr.openGroups[:last]
	return pr.search(pr.lazy[first:])
}

func (pr *Program) add(src *load.Source, mode ldflags.Mode) error {
	if pr.loader.Load(src); src.Err != nil {
		return src.Err
	}
	if src.OnDisk {
		pr.Files = append(pr.Files, src.Name)
	}
	switch o := src.Object; {
	case src.Archive != nil:
		pr.lazy = append(pr.lazy, lazyFile{archive: src.Archive})
		if mode.WholeArchive {
			return pr.takeAll(src.Archive)
		}
		return pr.search(pr.lazy[len(pr.lazy)-1:])
	case o == nil:
		return pr.addImplicitScript(src, mode)
	case o.Library != nil:
		return pr.addLibrary(o, mode)
	case o.Order != 0: // named twice: it needs sections and symbols of its own
		return pr.add(&load.Source{Name: src.Name, Data: src.Data}, mode)
	default:
		return pr.addObject(o)
	}
}

func (pr *Program) readScript(path string) (*script.Script, error) {
	text, err := pr.ReadText(path)
	if err != nil {
		return nil, err
	}
	if err := load.NotAScript("", []byte(text[:min(len(text), 512)])); err != nil {
		return nil, obj.FileError(path, err)
	}
	return pr.parseScript(path, text)
}

func (pr *Program) parseScript(path, text string) (*script.Script, error) {
	s, err := script.Parse(path, text, func(name string, dirs []string) (string, string, error) {
		found := pr.Locate(name, slices.Concat(dirs, []string{filepath.Dir(path)})...)
		text, err := pr.ReadText(found)
		return found, text, err
	})
	return s, obj.ScriptError(err)
}

// adopt takes what a script says about symbols and searching.
func (pr *Program) adopt(s *script.Script) {
	pr.Scripts = append(pr.Scripts, s)
	if !pr.Options.OnlyGivenDirs {
		pr.searchDirs = append(pr.searchDirs, s.SearchDirs...)
	}
	if s.Output != "" && pr.General.Output == "" {
		pr.Warnf("the script's OUTPUT(%s) is not used; name the output with -o", s.Output)
	}
	for _, name := range s.Externs {
		pr.Intern(name).Flags |= obj.Required | obj.Mentioned
	}
	pr.Options.DefineCommons = pr.Options.DefineCommons || s.DefinesCommons
	pr.Options.DissolveGroups = pr.Options.DissolveGroups || s.DissolvesGroups
	pr.noteAssignments(s)
}

// addImplicitScript reads a script that poses as an object or library.
func (pr *Program) addImplicitScript(src *load.Source, mode ldflags.Mode) error {
	if pr.scriptsRun++; pr.scriptNest == script.MaxInclusion || pr.scriptsRun > script.MaxInclusions {
		return obj.Errorf(nil, "%s: scripts name each other past the limit of %d levels or %d files", src.Name,
			script.MaxInclusion, script.MaxInclusions)
	}
	s, err := pr.parseScript(src.Name, string(src.Data))
	if err != nil {
		return err
	}
	if src.OnDisk { // it adds to the main script; one held in memory has no -T to say that it is that
		s.HasSections, s.Formats = false, nil
	}
	pr.adopt(s)
	pr.scriptNest++
	defer func() { pr.scriptNest-- }()
	err = pr.addScriptInputs(s, src.Name, mode)
	pr.reachAssignments(s)
	return err
}

func (pr *Program) addScriptInputs(s *script.Script, path string, mode ldflags.Mode) error {
	for _, group := range s.Inputs {
		first := len(pr.lazy)
		for _, file := range group.Files {
			in := ldflags.Input{Kind: ldflags.File, Mode: mode}
			in.AsNeeded, in.Raw = mode.AsNeeded || file.AsNeeded, false
			var src *load.Source
			if name, ok := strings.CutPrefix(file.Name, "-l"); ok {
				in.Kind, in.Name = ldflags.Library, name
			} else {
				src = pr.sourceAt(pr.Locate(pr.underSysroot(file.Name, path), filepath.Dir(path)))
			}
			if err := pr.addInput(in, src, nil); err != nil {
				return err
			}
		}
		if group.Repeat {
			if err := pr.search(pr.lazy[first:]); err != nil {
				return err
			}
		}
	}
	return nil
}

// addNamedByRules reads the files that only a rule such as crt0.o(.text) names.
func (pr *Program) addNamedByRules(s *script.Script, mode ldflags.Mode) (err error) {
	s.Walk(func(statement script.Statement) {
		rule, ok := statement.(*script.Rule)
		if !ok || rule.Files.Name() == "" || err != nil || pr.namedFiles[rule.Files.Name()] {
			return
		}
		if path := pr.Locate(rule.Files.Name()); pr.loader.IsFile(path) {
			err = pr.add(pr.sourceAt(path), mode)
		}
	})
	return err
}

// underSysroot prefixes an absolute name if the script that has it lies in the sysroot.
func (pr *Program) underSysroot(name, scriptPath string) string {
	if pr.Options.Sysroot == "" || !strings.HasPrefix(name, "/") {
		return name
	}
	root, _ := filepath.Abs(pr.Options.Sysroot) // on failure the name stays as it is
	scriptPath, _ = filepath.Abs(scriptPath)
	if inside, err := filepath.Rel(root, scriptPath); err == nil && filepath.IsLocal(inside) {
		return filepath.Join(root, name)
	}
	return name
}

// completeInputs finds what is still undefined.
func (pr *Program) completeInputs() error {
	if err := pr.takeCPUFromArchives(); err != nil {
		return err
	}
	switch {
	case pr.CPU != nil:
	case len(pr.Options.Inputs) == 0:
		return cli.Usagef("no input files")
	case pr.Relocatable || len(pr.Objects) > 0: // of raw data, or of nothing
		pr.SetCPU(pr.impliedCPU())
	default:
		return obj.Errorf(nil, "no object was linked, so the CPU is unknown; name an object, or give -m and -u")
	}
	if order := pr.Options.ByteOrder; order != "" && (order == "big") != pr.BigEndian {
		return obj.Errorf(nil, "%s-endian output was asked for, but %s is %s", order, pr.CPU.Name, pr.Format)
	}
	var err error
	if pr.OutputFormat, err = pr.chooseFormat(); err != nil {
		return err
	}
	if pr.Runtime == ldflags.NamedParts && pr.LeftToRuntime == nil {
		pr.Missing = nil
	}
	pr.seekEntry()
	for again := true; again; {
		if err := pr.openDependencies(); err != nil {
			return err
		}
		known := len(pr.Libraries)
		if err := pr.lookBack(); err != nil {
			return err
		}
		if again, err = pr.askForMissing(); err != nil {
			return err
		}
		again = again || len(pr.Libraries) > known || pr.seekScriptNeeds()
	}
	if err := pr.reportDuplicates(); err != nil {
		return err
	}
	pr.joinVersions()
	pr.settleLibraries()
	if !pr.Relocatable || pr.Options.DefineCommons {
		pr.allocateCommons()
	}
	return nil
}

func (pr *Program) askForMissing() (added bool, err error) {
	if pr.Missing == nil {
		return false, nil
	}
	var names []string
	for _, sym := range pr.Symbols.All {
		if isSought(sym) && !sym.Has(obj.Asked|obj.Offered) {
			sym.Flags |= obj.Asked
			names = append(names, strings.Clone(sym.Name))
		}
	}
	if names == nil {
		return false, nil
	}
	found, err := pr.Missing(pr, names)
	if err != nil {
		return false, err
	}
	first := len(pr.Objects)
	for _, in := range found {
		if err := pr.add(&load.Source{Name: in.Name, Data: in.Data}, ldflags.Mode{}); err != nil {
			return false, err
		}
	}
	for _, o := range pr.Objects[first:] {
		o.Supplied = true
	}
	return len(found) > 0, nil
}
