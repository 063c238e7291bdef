package main

// --run: counting instructions under qemu, with a plug-in that cmodel compiles for this machine.

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel"
	"github.com/cmodelgen/cmodel/cmd/internal/driver"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/runtime"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
	"github.com/cmodelgen/cmodel/sizes"
)

//go:embed count.ll
var countingPlugin string

// A counter runs the builds of one program.
type counter struct {
	target *models.Target
	// options are qemu's, and args the program's.
	options, args []string
	input         []byte
	plugin        func() ([]byte, error)
}

func (j *job) newCounter(target *models.Target) (c *counter, err error) {
	c = &counter{target: target, args: j.passed}
	c.plugin = sync.OnceValues(c.buildPlugin)
	if j.libc == cmodel.SystemLibc {
		system, err := runtime.FindSystem(target, j.sysroot)
		if err != nil {
			return nil, err
		}
		c.options = []string{"-L", system.Prefix()}
	}
	if j.input != "" {
		c.input, err = j.readInput(j.input)
	}
	return c, err
}

// oldQemu matches the releases before 9, which dropped version 1 of the interface.
var oldQemu = regexp.MustCompile(`version [0-8]\.`)

func (c *counter) buildPlugin() ([]byte, error) {
	ctx := context.Background()
	qemu, err := driver.Qemu(ctx, c.target, "--version")
	if err != nil {
		return nil, err
	}
	banner, _, err := qemu.Run("", nil, nil)
	if err != nil {
		return nil, err
	}
	host, isKnown := models.Host()
	if !isKnown || host.CPU.PointerSize != 8 {
		return nil, errors.New("counting needs a machine with x86-64 or AArch64")
	}
	version := 2
	if oldQemu.MatchString(banner) {
		version = 1
	}
	var object bytes.Buffer
	text := fmt.Appendf([]byte(countingPlugin), "@qemu_plugin_version = constant i32 %d\n", version)
	opts := cmodel.Options{Target: host.Name, Output: cmodel.Object, Code: codegen.Options{Position: codegen.PIC}}
	if err := cmodel.CompileText(ctx, &object, "count.ll", text, opts); err != nil {
		return nil, err
	}
	inputs := []linker.Input{{Name: "count.o", Data: object.Bytes()}}
	library, err := linker.Link(ctx, inputs, linker.Options{Args: []string{"-shared"}})
	if err != nil {
		return nil, err
	}
	return library.Output, nil
}

func (c *counter) run(ctx context.Context, build sizes.Executable) (sizes.Execution, error) {
	if len(build.Imports) > 0 {
		return sizes.Execution{}, errors.New("it has imports, which do nothing")
	}
	plugin, err := c.plugin()
	if err != nil {
		return sizes.Execution{}, err
	}
	dir, remove, err := cli.TemporaryFolder("cmodelsize")
	if err != nil {
		return sizes.Execution{}, err
	}
	defer remove()
	pluginPath, programPath := filepath.Join(dir, "count.so"), filepath.Join(dir, "program")
	counts, err := os.Create(filepath.Join(dir, "count"))
	if err != nil {
		return sizes.Execution{}, err
	}
	defer counts.Close()
	if err := errors.Join(os.WriteFile(pluginPath, plugin, 0o755), os.WriteFile(programPath, build.Program, 0o755)); err != nil {
		return sizes.Execution{}, err
	}
	// A fixed name and seed give each run the same stack. A comma would end the plug-in's name.
	own := []string{"-0", "program", "-seed", "1", "-plugin", "file=" + strings.ReplaceAll(pluginPath, ",", ",,"), programPath}
	qemu, err := driver.Qemu(ctx, c.target, slices.Concat(c.options, own, c.args)...)
	if err != nil {
		return sizes.Execution{}, err
	}
	output, status, err := qemu.Run("", c.input, counts)
	if err != nil {
		return sizes.Execution{}, err
	}
	// A child that the program forks writes a count too, but sooner.
	written, err := os.ReadFile(counts.Name())
	if last := len(written) - 8; err == nil && last >= 0 && status >= 0 {
		return sizes.Execution{Instructions: binary.NativeEndian.Uint64(written[last:]), Status: status}, nil
	}
	output = strings.TrimSpace(output)
	return sizes.Execution{}, fmt.Errorf("the program did not exit: %s", output[strings.LastIndexByte(output, '\n')+1:])
}
