package cli

import (
	"os"
	"runtime/pprof"
)

// profiled calls run. If CMODEL_CPUPROFILE names a file, it writes a profile
// there for "go tool pprof".
func profiled(run func() error) error {
	name := os.Getenv("CMODEL_CPUPROFILE")
	if name == "" {
		return run()
	}
	f, err := os.Create(name)
	if err != nil {
		return FileError("write", name, err)
	}
	defer f.Close()
	if err := pprof.StartCPUProfile(f); err != nil {
		return err
	}
	defer pprof.StopCPUProfile()
	return run()
}
