package runtime

// Newlib's headers have other types for time and other flags for open. A program that shows
// it was compiled with them does not get the functions that would misread its arguments.

import (
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
)

var (
	// newlibNames are what only those headers put into a program.
	newlibNames = strings.Fields("_impure_ptr __errno __assert_func _ctype_")
	timeNames   = strings.Fields(`time clock difftime timespec_get clock_gettime gettimeofday nanosleep
		gmtime localtime gmtime_r localtime_r mktime timegm ctime`)
)

func isNewlibs(symbol string, t *models.Target) bool {
	name, fromC := strings.CutPrefix(symbol, t.SymbolPrefix)
	return fromC && slices.Contains(newlibNames, name)
}

// UsesNewlib reports whether one of the objects shows that it was compiled with newlib's headers.
func UsesNewlib(objects []linker.Input) (uses bool) {
	t := TargetOf(objects)
	eachUndefined(surveyOf(objects).files, func(symbol string) { uses = uses || isNewlibs(symbol, t) })
	return uses
}

func (p *Platform) differsFromNewlib(name string) bool {
	return slices.Contains(timeNames, name) || name == "open" && !p.newlibFlags
}
