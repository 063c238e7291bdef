package powerpc

// GNU's objects say how they pass floating-point values, if they pass any.

import (
	"bytes"
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/calltab"
	"github.com/cmodelgen/cmodel/internal/object/leb128"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/resolve"
)

// floatChoices names the values of each two bits of the attribute. Zero suits any.
var floatChoices = [...][4]string{
	{1: "-mhard-float", 2: "-msoft-float", 3: "-msingle-float"},
	{1: "-mlong-double-128", 2: "-mlong-double-64", 3: "-mabi=ieeelongdouble"},
}

func passesOtherwise(o *obj.Object) calltab.Traits {
	const pairOfDoubles = 1
	if floatABI(o)>>2&3 > pairOfDoubles {
		return calltab.DoubleDouble
	}
	return 0
}

func checkFloats(pr *resolve.Program) error {
	if pr.CPUOptions.AllowMismatch {
		return nil
	}
	var chosen [len(floatChoices)]struct {
		option string
		by     *obj.Object
	}
	// cmodel's objects do not say whether they pass any, so they count only if one uses soft float.
	counted := slices.ContainsFunc(pr.Objects, func(o *obj.Object) bool { return ownFloatABI(o) == softFloat })
	for _, o := range pr.Objects {
		abi := floatABI(o)
		if counted {
			abi |= ownFloatABI(o)
		}
		for i, options := range floatChoices {
			switch option, first := options[abi>>(2*i)&3], &chosen[i]; {
			case first.option == "":
				first.option, first.by = option, o
			case option != "" && option != first.option:
				return obj.Errorf(o, "it was built with %s and %s with %s, so they pass floating-point values differently; compile both alike", option, first.by, first.option)
			}
		}
	}
	return nil
}

const (
	attributesType  = elf.SectionType(0x6ffffff5)
	attributeVendor = "gnu\x00\x01" // and then the length of what holds for the whole file
	floatABITag     = 4
)

const hardFloat, softFloat = 1, 2

// ownFloatABI reads the options of an object that cmodel compiled, if it has code.
func ownFloatABI(o *obj.Object) uint32 {
	hasCode := func(s *obj.Section) bool { return s != nil && s.Executable() && s.Size > 0 }
	switch options, own := o.Options(); {
	case !own || !slices.ContainsFunc(o.Sections, hasCode):
		return 0
	case options.SoftFloat:
		return softFloat
	}
	return hardFloat
}

// floatABI reads the attribute, which has the lowest tag and so comes first.
func floatABI(o *obj.Object) uint32 {
	const vendorAt, lengthSize = 5, 4
	for i := range o.File.Headers {
		if h := &o.File.Headers[i]; h.Type == attributesType {
			r := leb128.Reader{Bytes: o.File.Contents(h)}
			r.Take(vendorAt)
			isGNU := bytes.Equal(r.Take(uint64(len(attributeVendor))), []byte(attributeVendor))
			if r.Take(lengthSize); isGNU && r.Byte() == floatABITag {
				return uint32(r.Byte())
			}
		}
	}
	return 0
}
