// Lua and SQLite for every CPU, and in many modules.

package corpus

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// BareLuaScripts is [LuaScripts] with what cmodel's runtime lacks.
func BareLuaScripts(rounds int) (Workload, error) {
	w, err := LuaScripts(rounds)
	if err != nil {
		return Workload{}, err
	}
	system, err := FromText("lua-system", workloadText("lua-system.c", 0))
	w.Units = append(w.Units, system)
	return w, err
}

// BareSQLiteQueries is [SQLiteQueries] without the shell, which needs an operating system.
func BareSQLiteQueries(rounds int) (Workload, error) {
	library, err := SQLite()
	if err != nil {
		return Workload{}, err
	}
	driver, err := FromText("sqlite-memory", workloadText("sqlite-memory.c", 0), "-I"+filepath.Dir(library.Path))
	driver.BareFlags = library.BareFlags
	return Workload{Name: "sqlite", Units: []Program{library, driver}, Stdin: workloadText("queries.sql", rounds)}, err
}

// Split deals the functions and variables of cached IR out to a number of modules, and returns their bitcode.
func Split(ir string, count int) (pieces []string, err error) {
	dir, err := Cached(filepath.Join("pieces", "split"), []string{ir, fmt.Sprint(count)}, func(dir string) error {
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
		return judge.Do(judge.Cmd([]string{"llvm-split-22", fmt.Sprint("-j=", count), "-o", filepath.Join(dir, "piece"), ir}))
	})
	for i := range count {
		pieces = append(pieces, filepath.Join(dir, fmt.Sprint("piece", i)))
	}
	return pieces, err
}
