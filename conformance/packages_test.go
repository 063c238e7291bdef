// Debian's source packages, built by their own build systems with all of Debian's hardening.

package conformance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// quickPackage is the one that a sample builds, in one setting.
const quickPackage = "tinyxml2/x86_64/large"

// debianPorts has dpkg's name for each CPU, and the flags that later versions of dpkg add.
var debianPorts = []struct {
	cpu         *judge.CPU
	name, flags string
}{
	{judge.X86, "amd64", "-fstack-clash-protection -fcf-protection"},
	{judge.AArch64, "arm64", "-fstack-clash-protection -mbranch-protection=standard"},
}

func TestPackages(t *testing.T) {
	recipes, err := filepath.Glob("testdata/packages/*.sh")
	require.NoError(t, err)
	require.NotEmpty(t, recipes)
	for _, recipe := range recipes {
		name := strings.TrimSuffix(filepath.Base(recipe), ".sh")
		for _, port := range debianPorts {
			for _, model := range []string{"small", "large"} {
				setting := name + "/" + port.cpu.Name + "/" + model
				// Debian has flang's library for the host alone.
				if name == "common" || name == "minpack" && !port.cpu.IsHost() || !full && setting != quickPackage {
					continue
				}
				t.Run(setting, func(t *testing.T) {
					buildPackage(t, name, port.cpu, port.name, port.flags+" -mcmodel="+model)
				})
			}
		}
	}
}

func buildPackage(t *testing.T, name string, cpu *judge.CPU, port, flags string) {
	for _, tool := range []string{"dpkg-buildflags", "cmake", "meson", "ninja", "libtoolize", "automake"} {
		judge.Tool(t, tool)
	}
	var host, emulator string
	if !cpu.IsHost() {
		host, emulator = cpu.Triple, cpu.Emulator[0]
	}
	cc := tools(t).CC(cpu)
	env := append([]string{
		"PATH=" + filepath.Dir(cc.Args[0]) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"CC=cmodel-cc", "CXX=cmodel-c++", "F77=cmodel-cc", "CMODEL_TARGET=" + cpu.Name,
		"HOST=" + host, "RUN=" + emulator, "QEMU_LD_PREFIX=/usr/" + cpu.Triple,
		"DEB_BUILD_MAINT_OPTIONS=hardening=+all", "DEB_HOST_ARCH=" + port,
		"DEB_CFLAGS_APPEND=" + flags, "DEB_CXXFLAGS_APPEND=" + flags, "DEB_FFLAGS_APPEND=" + flags,
	}, cc.Env...)
	const script = `eval "$(dpkg-buildflags --export=sh)"; . "$0/common.sh"; . "$0/$1.sh"`
	followRecipe(t, name, "testdata/packages", script, env...)
}

// followRecipe runs a script in a copy of a package. Its arguments are the folder of recipes, and the name.
func followRecipe(t *testing.T, name, folder, script string, env ...string) {
	source, err := corpus.Source("packages", name)
	judge.Check(t, err)
	dir := filepath.Join(t.TempDir(), name)
	judge.Run(t, "cp", "-a", source, dir)
	recipes, err := filepath.Abs(folder)
	require.NoError(t, err)

	result, err := judge.Command{Args: []string{"sh", "-c", "exec 2>&1; " + script, recipes, name}, Dir: dir, Env: env,
		Timeout: time.Hour}.Run()
	judge.Check(t, err)
	const shown = 6000
	require.Zero(t, result.Status, result.Stdout[max(len(result.Stdout)-shown, 0):])
}
