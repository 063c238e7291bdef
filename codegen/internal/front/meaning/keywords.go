package meaning

// This file classes the attributes that are words, and calling conventions.

import "github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"

const anywhere = OnFunction | OnParameter

// keywords has the attributes that LLVM spells as a word, by their numbers in bitcode.
var keywords = [...]Row{
	1:   {Name: "align", places: OnParameter, Class: Honoured},
	2:   {Name: "alwaysinline", places: OnFunction, Class: Honoured, Call: ir.MustInline},
	3:   {Name: "byval", places: OnParameter, Class: Honoured, Part: ir.ByVal},
	4:   {Name: "inlinehint", places: OnFunction, Class: Harmless},
	5:   {Name: "inreg", places: OnParameter, Class: Honoured, Part: ir.InReg},
	6:   {Name: "minsize", places: OnFunction, Class: Honoured, Body: ir.OptimizeSize},
	7:   {Name: "naked", places: OnFunction, Class: Honoured, Body: ir.Naked},
	8:   {Name: "nest", places: OnParameter, Class: Honoured, Part: ir.Nest},
	9:   {Name: "noalias", places: OnParameter, Class: Honoured, Call: ir.NoAlias},
	10:  {Name: "nobuiltin", places: OnFunction, Class: Harmless},
	11:  {Name: "nocapture", places: OnParameter, Class: Harmless},
	12:  {Name: "noduplicate", places: OnFunction, Class: Honoured, Body: ir.NoMerge},
	13:  {Name: "noimplicitfloat", places: OnFunction, Class: Honoured, Body: ir.NoImplicitFloat},
	14:  {Name: "noinline", places: OnFunction, Class: Honoured, Call: ir.NoInline},
	15:  {Name: "nonlazybind", places: OnFunction, Class: Harmless},
	16:  {Name: "noredzone", places: OnFunction, Class: Honoured, Body: ir.NoRedZone},
	17:  {Name: "noreturn", places: OnFunction, Class: Honoured, Call: ir.NoReturn},
	18:  {Name: "nounwind", places: OnFunction, Class: Honoured, Body: ir.NoUnwind, Call: ir.NoThrow},
	19:  {Name: "optsize", places: OnFunction, Class: Honoured, Body: ir.OptimizeSize},
	20:  {Name: "readnone", places: anywhere, Class: Honoured, Call: ir.ReadsOnly},
	21:  {Name: "readonly", places: anywhere, Class: Honoured, Call: ir.ReadsOnly},
	22:  {Name: "returned", places: OnParameter, Class: Harmless},
	23:  {Name: "returns_twice", places: OnFunction, Class: Honoured, Call: ir.ReturnsTwice},
	24:  {Name: "signext", places: OnParameter, Class: Honoured, Part: ir.SignExt},
	25:  {Name: "alignstack", places: OnParameter, Class: Honoured},
	26:  {Name: "ssp", places: OnFunction, Class: Honoured, Body: ir.ProtectBuffers},
	27:  {Name: "sspreq", places: OnFunction, Class: Honoured, Body: ir.ProtectAll},
	28:  {Name: "sspstrong", places: OnFunction, Class: Honoured, Body: ir.ProtectStrong},
	29:  {Name: "sret", places: OnParameter, Class: Honoured, Part: ir.StructRet},
	30:  {Name: "sanitize_address", places: OnFunction, Class: Harmless},
	31:  {Name: "sanitize_thread", places: OnFunction, Class: Harmless},
	32:  {Name: "sanitize_memory", places: OnFunction, Class: Harmless},
	33:  {Name: "uwtable", places: OnFunction, Class: Honoured, Body: ir.UnwindTable},
	34:  {Name: "zeroext", places: OnParameter, Class: Honoured, Part: ir.ZeroExt},
	35:  {Name: "builtin", places: OnFunction, Class: Harmless},
	36:  {Name: "cold", places: OnFunction, Class: Honoured, Call: ir.Cold},
	37:  {Name: "optnone", places: OnFunction, Class: Honoured, Body: ir.OptimizeNone},
	38:  {Name: "inalloca", places: OnParameter, Class: Refused},
	39:  {Name: "nonnull", places: OnParameter, Class: Harmless},
	40:  {Name: "jumptable", places: OnFunction, Class: Harmless},
	41:  {Name: "dereferenceable", places: OnParameter, Class: Harmless},
	42:  {Name: "dereferenceable_or_null", places: OnParameter, Class: Harmless},
	43:  {Name: "convergent", places: OnFunction, Class: Harmless},
	44:  {Name: "safestack", places: OnFunction, Class: Refused, Cure: "without -fsanitize"},
	45:  {Name: "argmemonly", places: OnFunction, Class: Harmless},
	46:  {Name: "swiftself", places: OnParameter, Class: Refused},
	47:  {Name: "swifterror", places: OnParameter, Class: Refused},
	48:  {Name: "norecurse", places: OnFunction, Class: Harmless},
	49:  {Name: "inaccessiblememonly", places: OnFunction, Class: Harmless},
	50:  {Name: "inaccessiblemem_or_argmemonly", places: OnFunction, Class: Harmless},
	51:  {Name: "allocsize", places: OnFunction, Class: Honoured},
	52:  {Name: "writeonly", places: anywhere, Class: Harmless},
	53:  {Name: "speculatable", places: OnFunction, Class: Harmless},
	54:  {Name: "strictfp", places: OnFunction, Class: Harmless},
	55:  {Name: "sanitize_hwaddress", places: OnFunction, Class: Harmless},
	56:  {Name: "nocf_check", places: OnFunction, Class: Honoured, Untracked: true},
	57:  {Name: "optforfuzzing", places: OnFunction, Class: Harmless},
	58:  {Name: "shadowcallstack", places: OnFunction, Class: Refused, Cure: "without -fsanitize"},
	59:  {Name: "speculative_load_hardening", places: OnFunction, Class: Refused},
	60:  {Name: "immarg", places: OnParameter, Class: Harmless},
	61:  {Name: "willreturn", places: OnFunction, Class: Harmless},
	62:  {Name: "nofree", places: anywhere, Class: Harmless},
	63:  {Name: "nosync", places: OnFunction, Class: Harmless},
	64:  {Name: "sanitize_memtag", places: OnFunction, Class: Refused, Cure: "without -fsanitize"},
	65:  {Name: "preallocated", places: anywhere, Class: Refused},
	66:  {Name: "nomerge", places: OnFunction, Class: Honoured, Body: ir.NoMerge},
	67:  {Name: "null_pointer_is_valid", places: OnFunction, Class: Harmless},
	68:  {Name: "noundef", places: OnParameter, Class: Harmless},
	69:  {Name: "byref", places: OnParameter, Class: Harmless},
	70:  {Name: "mustprogress", places: OnFunction, Class: Harmless},
	71:  {Name: "nocallback", places: OnFunction, Class: Harmless},
	72:  {Name: "hot", places: OnFunction, Class: Harmless},
	73:  {Name: "noprofile", places: OnFunction, Class: Harmless},
	74:  {Name: "vscale_range", places: OnFunction, Class: Harmless},
	75:  {Name: "swiftasync", places: OnParameter, Class: Refused},
	76:  {Name: "nosanitize_coverage", places: OnFunction, Class: Harmless},
	77:  {Name: "elementtype", places: OnParameter, Class: Honoured},
	78:  {Name: "disable_sanitizer_instrumentation", places: OnFunction, Class: Harmless},
	79:  {Name: "nosanitize_bounds", places: OnFunction, Class: Harmless},
	80:  {Name: "allocalign", places: OnParameter, Class: Harmless},
	81:  {Name: "allocptr", places: OnParameter, Class: Harmless},
	82:  {Name: "allockind", places: OnFunction, Class: Harmless},
	83:  {Name: "presplitcoroutine", places: OnFunction, Class: Refused},
	84:  {Name: "fn_ret_thunk_extern", places: OnFunction, Class: Refused, Cure: "with -mfunction-return=keep"},
	85:  {Name: "skipprofile", places: OnFunction, Class: Harmless},
	86:  {Name: "memory", places: OnFunction, Class: Harmless},
	87:  {Name: "nofpclass", places: OnParameter, Class: Harmless},
	88:  {Name: "optdebug", places: OnFunction, Class: Harmless},
	89:  {Name: "writable", places: OnParameter, Class: Harmless},
	90:  {Name: "coro_only_destroy_when_complete", places: OnFunction, Class: Harmless},
	91:  {Name: "dead_on_unwind", places: OnParameter, Class: Harmless},
	92:  {Name: "range", places: OnParameter, Class: Harmless},
	93:  {Name: "sanitize_numerical_stability", places: OnFunction, Class: Harmless},
	94:  {Name: "initializes", places: OnParameter, Class: Harmless},
	95:  {Name: "hybrid_patchable", places: OnFunction, Class: Refused},
	96:  {Name: "sanitize_realtime", places: OnFunction, Class: Harmless},
	97:  {Name: "sanitize_realtime_blocking", places: OnFunction, Class: Harmless},
	98:  {Name: "coro_elide_safe", places: OnFunction, Class: Harmless},
	99:  {Name: "noext", places: OnParameter, Class: Harmless},
	100: {Name: "nodivergencesource", places: OnFunction, Class: Harmless},
	101: {Name: "sanitize_type", places: OnFunction, Class: Harmless},
	102: {Name: "captures", places: OnParameter, Class: Harmless},
	103: {Name: "dead_on_return", places: OnParameter, Class: Harmless},
	104: {Name: "sanitize_alloc_token", places: OnFunction, Class: Harmless},
	105: {Name: "nocreateundeforpoison", places: OnFunction, Class: Harmless},
}

var keywordsByName = func() table {
	t := make(table, len(keywords)+2)
	for i := 1; i < len(keywords); i++ {
		t[keywords[i].Name] = &keywords[i]
	}
	// These two come after LLVM 22.
	for _, name := range []string{"nooutline", "flatten"} {
		t[name] = &Row{Name: name, places: OnFunction, Class: Harmless}
	}
	return t
}()

// Keyword returns the row of an attribute that may stand at place, or nil.
func Keyword(name string, place Place) *Row { return keywordsByName[name].at(place) }

// NumberedKeyword is [Keyword] for an attribute's number in bitcode.
func NumberedKeyword(number uint64, place Place) *Row {
	if number >= uint64(len(keywords)) {
		return nil
	}
	return keywords[number].at(place)
}

func (r *Row) at(place Place) *Row {
	if r == nil || r.places&place == 0 {
		return nil
	}
	return r
}

// The calling conventions that only ask more of a callee.
var (
	PreserveMost = &Row{
		Name: "preserve_mostcc", Class: Honoured, Body: ir.PreservesMost | ir.NoTailCalls, Except: ^(AArch64 | X86),
	}
	PreserveAll = &Row{Name: "preserve_allcc"}
)

// The two conventions of x86-64, by name.
var (
	SystemV = &Row{Name: "x86_64_sysvcc", Class: Honoured, Except: ^X86}
	Win64   = &Row{Name: "win64cc", Class: Honoured, Body: ir.NoTailCalls | ir.NoRedZone, Except: ^X86}
)
