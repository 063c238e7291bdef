package linker

// The phases of a link, in order. Each takes what the one before it gave, its own
// part of the options, and its own part of the CPU's hooks.

import (
	"maps"
	"slices"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/linker/internal/bind"
	"github.com/cmodelgen/cmodel/linker/internal/cpu"
	"github.com/cmodelgen/cmodel/linker/internal/fold"
	"github.com/cmodelgen/cmodel/linker/internal/image"
	"github.com/cmodelgen/cmodel/linker/internal/layout"
	"github.com/cmodelgen/cmodel/linker/internal/load"
	"github.com/cmodelgen/cmodel/linker/internal/order"
	"github.com/cmodelgen/cmodel/linker/internal/output"
	"github.com/cmodelgen/cmodel/linker/internal/partial"
	"github.com/cmodelgen/cmodel/linker/internal/place"
	"github.com/cmodelgen/cmodel/linker/internal/reach"
	"github.com/cmodelgen/cmodel/linker/internal/refit"
	"github.com/cmodelgen/cmodel/linker/internal/relax"
	"github.com/cmodelgen/cmodel/linker/internal/resolve"
	"github.com/cmodelgen/cmodel/linker/internal/tables"
)

// link is one attempt, and what its phases have made so far.
type link struct {
	config   *ldflags.Config
	missing  resolve.Supplier
	surveyed bool
	room     func(size int) []byte
	// mayOrder says that sections are ordered for reach unless an option or a script objects.
	mayOrder bool

	target  *cpu.Target
	program *resolve.Program
	routes  *reach.Routes
	sites   *relax.Engine
	ordered bool
	output  []byte
	linkMap string
}

func (k *link) run(loader *load.Loader) error {
	if err := k.resolve(loader); err != nil {
		return err
	}
	if k.config.Relocatable {
		return k.join()
	}
	if err := k.plan(); err != nil {
		return err
	}
	if err := k.settle(); err != nil {
		return err
	}
	return k.write()
}

// resolve reads the inputs, which choose the CPU, and gives each name its definition.
func (k *link) resolve(loader *load.Loader) (err error) {
	request := resolve.Request{
		Options: k.config.Resolving, Memory: k.config.Memory, Missing: k.missing, Runtime: k.config.Runtime,
	}
	all := targets()
	for _, t := range all {
		request.CPUs = append(request.CPUs, &t.CPU)
	}
	if k.program, err = resolve.Read(loader, request); err != nil {
		return err
	}
	k.target = all[slices.Index(request.CPUs, k.program.CPU)]
	return k.program.Complete(k.target.Resolve)
}

// plan decides what goes where. Nothing has an address yet.
func (k *link) plan() error {
	c, t := k.config, k.target
	bindings, err := bind.Symbols(k.program, c.Binding, slices.Sorted(maps.Keys(t.Layout.Landmarks)))
	if err != nil {
		return err
	}
	plan, err := place.Select(bindings, c.Placing)
	if err != nil {
		return err
	}
	if err := fold.Code(plan); err != nil {
		return err
	}
	made, err := tables.New(plan, c.Tables, t.Tables)
	if err != nil {
		return err
	}
	k.routes = reach.New(layout.New(made, c.Layout, t.Layout), t.Reach)
	if k.sites, err = relax.Read(k.routes, t.Relax, k.surveyed || c.PrintRelax || c.Verify); err != nil {
		return err
	}
	return plan.Arrange()
}

// join makes a partial link, which needs no tables and applies no relocations.
func (k *link) join() error {
	c, t := k.config, k.target
	bindings, err := bind.Partial(k.program, c.Binding)
	if err != nil {
		return err
	}
	plan, err := place.Select(bindings, c.Placing)
	if err != nil {
		return err
	}
	notes := t.Tables
	notes.AddSections = t.Partial.AddSections
	made, err := tables.New(plan, c.Tables, notes)
	if err != nil {
		return err
	}
	if err := plan.ArrangePartial(); err != nil {
		return err
	}
	addresses := layout.New(made, c.Layout, t.Layout)
	if err := addresses.SettlePartial(); err != nil {
		return err
	}
	k.routes = reach.New(addresses, t.Reach)
	k.linkMap = (&output.File{Routes: k.routes, Options: c.Writing}).Describe()
	if k.output, err = partial.Write(addresses, c.Writing, t.Partial); err != nil {
		return err
	}
	return checkConventions(k.program)
}

// settle finds the final layout. Sites, tables and thunks only grow, so it ends.
func (k *link) settle() error {
	routes, sites := k.routes, k.sites
	made, addresses := routes.Tables, routes.Addresses
	addresses.Update() // tells which of a script's symbols are absolute
	if err := made.ScanAll(); err != nil {
		return err
	}
	if wish := k.config.OrderForReach; wish == ldflags.Allow ||
		wish == ldflags.Default && k.mayOrder && !k.program.HasOwnScript {
		k.ordered = order.ForReach(sites)
	}
	for again := true; again; again = sites.Step() {
		// Lengthen the sites that do not reach, and make the slots that their forms need.
		sites.Settle()
		rewritten, err := sites.Commit()
		if err == nil {
			err = made.Scan(rewritten)
		}
		if err == nil {
			err = made.CheckUndefined()
		}
		// Add thunks, and grow the tables whose sizes depend on addresses.
		for grew := true; grew && err == nil; {
			if addresses.Update(); addresses.Err != nil {
				return addresses.Err
			}
			grew, err = routes.Extend()
			grew = grew || made.PackPointers() || addresses.GrowStartupTables()
		}
		if err != nil {
			return err
		}
	}
	if err := refit.Debug(addresses); err != nil {
		return err
	}
	return addresses.Freeze()
}

// write relocates the sections straight into the file.
func (k *link) write() error {
	file, err := output.Allocate(k.routes, k.config.Writing, k.room)
	if err != nil {
		return err
	}
	written, err := image.Write(k.routes, k.target.Image, file.Contents, k.sites.Advice)
	if err == nil && k.config.Verify {
		err = k.sites.Check(written)
	}
	if err != nil {
		return err
	}
	if k.config.PrintRelax {
		k.sites.Print(&k.program.Report)
	}
	k.linkMap = file.Describe()
	if k.output, err = file.Finish(written); err != nil {
		return err
	}
	return checkConventions(k.program)
}
