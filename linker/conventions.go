package linker

// Calls whose two sides would not understand each other.

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/cmodelgen/cmodel/internal/object/calltab"
	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/resolve"
)

// A maker is what compiled an object.
type maker uint8

const (
	otherCompiler maker = iota
	// firstConvention is cmodel while it passed values as clang's IR has them.
	firstConvention
	thisConvention
)

// A party is an object on one side of a call.
type party struct {
	name   string
	maker  maker
	table  calltab.Table
	object *obj.Object
	// unlike are the traits that it would not share with an object of cmodel's.
	unlike func() calltab.Traits
}

// unlikeAnyGCC are those that no other compiler's object can be relied on to share.
const unlikeAnyGCC = calltab.Double | calltab.LongDouble | calltab.ClassResult | calltab.Flexible

func partyOf(pr *resolve.Program, o *obj.Object) *party {
	p := &party{name: o.Name, object: o, unlike: sync.OnceValue(func() calltab.Traits {
		if pr.CPU.PassesOtherwise == nil || o.File == nil || pr.CPUOptions.AllowMismatch {
			return unlikeAnyGCC
		}
		return unlikeAnyGCC | pr.CPU.PassesOtherwise(o)
	})}
	if options := o.Find(sitetab.OptionsSection); options != nil {
		p.maker = thisConvention
		if sitetab.HasFirstConvention(options.Data) {
			p.maker = firstConvention
		}
	}
	if table := o.Find(calltab.Section); table != nil {
		p.table = calltab.Parse(table.Data)
	}
	return p
}

// checkConventions refuses a link in which a call would mix two conventions.
func checkConventions(pr *resolve.Program) error {
	const maxErrors = 20
	parties, notable := make(map[*obj.Object]*party, len(pr.Objects)), false
	for _, o := range pr.Objects {
		p := partyOf(pr, o)
		parties[o], notable = p, notable || p.table != nil || p.maker == firstConvention
	}
	var causes []error
	for _, o := range pr.Objects {
		if !notable || len(causes) >= maxErrors {
			break
		}
		caller := parties[o]
		for _, sym := range o.Symbols {
			if sym == nil || sym.Object == o || sym.Object == nil || sym.Kind == obj.Undefined {
				continue
			}
			callee := parties[sym.Object]
			if callee == nil { // a shared library
				callee = partyOf(pr, sym.Object)
				callee.maker, callee.table, parties[sym.Object] = otherCompiler, nil, callee
			}
			if fault := disagreement(caller, callee, sym.Name, pr.CPU.Name); fault != nil {
				causes = append(causes, fault)
			}
		}
	}
	return errors.Join(causes[:min(len(causes), maxErrors)]...)
}

// changed describes the traits that the first convention did not have.
var changed = []struct {
	trait calltab.Traits
	what  string
}{
	{calltab.RegisterResult, "returns a small structure"},
	{calltab.Complex, "takes or returns a complex number"},
	{calltab.Vector, "takes or returns a vector"},
	{calltab.PassesValue | calltab.TakesValue, "takes a structure among its unnamed arguments"},
}

// unlikeGCC describes the traits that another compiler's object may not share.
var unlikeGCC = []struct {
	trait      calltab.Traits
	what, cure string
}{
	{calltab.Double, "takes or returns a double, which has 64 bits for cmodel and 32 for gcc",
		"use float, or compile %s with cmodel"},
	{calltab.LongDouble, "takes or returns a long double, which has 64 bits for cmodel and 96 for gcc",
		"use double, or compile %s with cmodel"},
	{calltab.ClassResult, "returns a small class, and the IR does not show whether g++ keeps that in memory",
		"compile %s with cmodel"},
	{calltab.Flexible, "takes or returns a small structure with a flexible array, in memory for clang's IR " +
		"and in registers for gcc", "pass its address, or compile %s with cmodel"},
	{calltab.FloatResult, "returns a floating-point number, in d0 for cmodel and in fp0 for code that uses an FPU",
		"compile %s with -msoft-float"},
	{calltab.AddressedResult, "returns a structure, whose address is in a1 for cmodel and in a0 for a bare machine's gcc",
		"compile %s with cmodel"},
	{calltab.DoubleDouble, "takes or returns a long double, which is a pair of doubles for cmodel and not for that object",
		"use double, or compile %s with -mlong-double-128"},
}

func disagreement(caller, callee *party, symbol, target string) *obj.Error {
	calls, defines := caller.table[symbol], callee.table[symbol]
	if caller.maker == firstConvention && callee.maker == otherCompiler {
		defines = libraryTraits(target, symbol)
	}
	if (caller.maker == otherCompiler) != (callee.maker == otherCompiler) && caller.formatsDouble(target, symbol) {
		calls |= calltab.Double
	}
	if target == "m68k" && caller.maker != otherCompiler && isFloatHelper(symbol) {
		calls |= calltab.FloatResult
	}
	fail := func(culprit *party, what, cure string) *obj.Error {
		message := fmt.Sprintf("%s cannot call %s in %s: it %s; %s", caller.name, symbol, callee.name, what,
			fmt.Sprintf(cure, culprit.name))
		return &obj.Error{File: culprit.name, Symbol: symbol, Message: message}
	}
	if calls|defines == 0 {
		return nil
	}
	for _, p := range [...]*party{caller, callee} {
		for _, c := range changed {
			if p.maker == firstConvention && (calls|defines)&c.trait != 0 {
				return fail(p, c.what+", which an earlier cmodel passed in another way", "rebuild %s")
			}
		}
		for _, u := range unlikeGCC {
			if p.maker == otherCompiler && (calls|defines)&u.trait != 0 && p.unlike()&u.trait != 0 {
				return fail(p, u.what, u.cure)
			}
		}
	}
	const byAddress = "takes a structure among its unnamed arguments, " +
		"which clang's own IR passes by address and gcc by value"
	const inMemory = "returns a small structure, in registers for one of them and in memory for the other"
	const flexible = "takes or returns a small structure with a flexible array, " +
		"in memory for clang's own IR and in registers for cmodel-cc"
	bothOurs := caller.maker == thisConvention && callee.maker == thisConvention
	switch takesAddress := callee.maker == firstConvention || defines&calltab.TakesAddress != 0; {
	case calls&calltab.PassesAddress != 0 && !takesAddress:
		return fail(caller, byAddress, "rebuild %s with cmodel-cc")
	case calls&calltab.PassesValue != 0 && takesAddress:
		return fail(callee, byAddress, "rebuild %s with cmodel-cc")
	case calls&calltab.MemoryResult != 0 && defines&calltab.RegisterResult != 0:
		return fail(caller, inMemory, "rebuild %s with cmodel-cc, and the other too")
	case calls&calltab.RegisterResult != 0 && defines&calltab.MemoryResult != 0:
		return fail(callee, inMemory, "rebuild %s with cmodel-cc, and the other too")
	case bothOurs && calls&^defines&calltab.Flexible != 0:
		return fail(caller, flexible, "rebuild %s with cmodel-cc")
	case bothOurs && defines&^calls&calltab.Flexible != 0:
		return fail(callee, flexible, "rebuild %s with cmodel-cc")
	}
	return nil
}

var (
	complexHelpers   = strings.Fields("__mulsc3 __divsc3 __muldc3 __divdc3 __multc3 __divtc3")
	complexFunctions = strings.Fields(`cabs cacos cacosh carg casin casinh catan catanh ccos ccosh cexp cimag
		clog clog10 conj cpow cproj creal csin csinh csqrt ctan ctanh`)
)

var floatHelper = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((add|sub|mul|div|neg|powi|extendsf|truncdf)[sd]f[23]|float\w+[sd]f)$`)
})

// isFloatHelper knows those of libgcc's functions that return a float or a double.
func isFloatHelper(symbol string) bool {
	name, isReserved := strings.CutPrefix(symbol, "__")
	return isReserved && floatHelper().MatchString(name)
}

// libraryTraits knows the functions of libgcc and the C library, for callers that list none.
func libraryTraits(target, symbol string) calltab.Traits {
	single := strings.TrimSuffix(symbol, "f")
	switch target {
	case "powerpc":
		if slices.Contains(complexHelpers, symbol) ||
			slices.Contains(complexFunctions, single) ||
			slices.Contains(complexFunctions, strings.TrimSuffix(symbol, "l")) {
			return calltab.Complex
		}
	case "m68k":
		if slices.Contains([]string{"div", "ldiv", "__mulsc3", "__divsc3"}, symbol) {
			return calltab.RegisterResult
		}
	}
	return 0
}

var (
	printsDouble = regexp.MustCompile(`%[-+#\d.*]*[lL]?[efg][\t-~]*\x00`)
	scansDouble  = regexp.MustCompile(`%\d*[lL][efg][\t-~]*\x00`)
)

// formatsDouble reports whether a caller of printf, scanf or one of their kin has
// a format for a double, on a CPU where gcc's is shorter. Nothing else shows that.
func (p *party) formatsDouble(target, symbol string) bool {
	format := printsDouble
	switch {
	case !strings.HasPrefix(target, "h8300"):
		return false
	case strings.HasSuffix(symbol, "scanf"):
		format = scansDouble
	case !strings.HasSuffix(symbol, "printf"), p.maker == thisConvention: // whose table tells
		return false
	}
	return slices.ContainsFunc(p.object.Sections, func(s *obj.Section) bool {
		if !s.Allocated() || s.Executable() {
			return false
		}
		return slices.ContainsFunc(format.FindAllIndex(s.Data, -1),
			func(at []int) bool { return opensConversion(s.Data[:at[0]]) })
	})
}

// opensConversion reports whether a percent sign behind data is in text, and is not the second of two.
func opensConversion(data []byte) bool {
	text := data[bytes.LastIndexByte(data, 0)+1:]
	doubled := (len(text)-len(bytes.TrimRight(text, "%")))%2 == 1
	return !doubled && utf8.Valid(text)
}
