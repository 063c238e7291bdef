// Debian's source packages, built by their own build systems with all of Debian's hardening.

package conformance

import (
	"cmp"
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
const quickPackage = "TestPackages/x86_64/large/tinyxml2"

// debianPorts has dpkg's name for each CPU, and the flags that later versions of dpkg add.
var debianPorts = []struct {
	cpu         *judge.CPU
	name, flags string
}{
	{judge.X86, "amd64", "-fstack-clash-protection -fcf-protection"},
	{judge.AArch64, "arm64", "-fstack-clash-protection -mbranch-protection=standard"},
}

func TestPackages(t *testing.T) {
	for _, tool := range []string{"dpkg-buildflags", "cmake", "meson", "ninja", "libtoolize", "automake"} {
		judge.Tool(t, tool)
	}
	recipes, err := filepath.Glob("testdata/packages/*.sh")
	require.NoError(t, err)
	require.NotEmpty(t, recipes)
	for _, port := range debianPorts {
		for _, model := range []string{"small", "large"} {
			t.Run(port.cpu.Name+"/"+model, func(t *testing.T) {
				const script = `eval "$(dpkg-buildflags --export=sh)"; . "$0/common.sh"; . "$0/$1.sh"`
				env := packageEnvironment(t, port.cpu, port.name, port.flags+" -mcmodel="+model)
				var jobs []job
				for _, recipe := range recipes {
					name := strings.TrimSuffix(filepath.Base(recipe), ".sh")
					isChosen := named(name) || len(only) == 0 && (full || t.Name()+"/"+name == quickPackage)
					// Debian has flang's library for the host alone.
					if isChosen && name != "common" && (name != "minpack" || port.cpu.IsHost()) {
						jobs = append(jobs, followRecipe(name, "testdata/packages", script, env...))
					}
				}
				sweep(t, jobs)
			})
		}
	}
}

func packageEnvironment(t *testing.T, cpu *judge.CPU, port, flags string) []string {
	var host, emulator string
	if !cpu.IsHost() {
		host, emulator = cpu.Triple, cpu.Emulator[0]
	}
	cc := tools(t).CC(cpu)
	return append([]string{
		"PATH=" + filepath.Dir(cc.Args[0]) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"CC=cmodel-cc", "CXX=cmodel-c++", "F77=cmodel-cc", "CMODEL_TARGET=" + cpu.Name,
		"HOST=" + host, "RUN=" + emulator, "QEMU_LD_PREFIX=/usr/" + cpu.Triple,
		"DEB_BUILD_MAINT_OPTIONS=hardening=+all", "DEB_HOST_ARCH=" + port,
		"DEB_CFLAGS_APPEND=" + flags, "DEB_CXXFLAGS_APPEND=" + flags, "DEB_FFLAGS_APPEND=" + flags,
	}, cc.Env...)
}

// followRecipe runs a script in a copy of a package. Its arguments are the folder of recipes, and the name.
func followRecipe(name, folder, script string, env ...string) job {
	return job{name, func(dir string) (outcome, error) {
		source, errSource := corpus.Source("packages", name)
		recipes, errRecipes := filepath.Abs(folder)
		if err := cmp.Or(errSource, errRecipes); err != nil {
			return outcome{}, err
		}
		dir = filepath.Join(dir, "source")
		if err := judge.Do(judge.Cmd([]string{"cp", "-a", source, dir})); err != nil {
			return outcome{}, err
		}
		args := []string{"sh", "-c", "exec 2>&1; " + script, recipes, name}
		result, err := judge.Command{Args: args, Dir: dir, Env: env, Timeout: time.Hour}.Run()
		if result.Status != 0 {
			const shown = 6000
			return outcome{broken, "the recipe fails", result.Stdout[max(len(result.Stdout)-shown, 0):]}, err
		}
		return outcome{verdict: passed}, err
	}}
}
