package meaning

// This file classes the attributes that are strings.

import "github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"

const plainBranchProtection = "with -mbranch-protection=standard, and without -fptrauth and its like"

// onlyOn returns the row of what only some CPUs can honour.
func onlyOn(cpus CPUs, name string, row Row) *Row {
	row.Name, row.Class, row.Except = `"`+name+`"`, Honoured, ^cpus
	return &row
}

var landingPads = onlyOn(AArch64, "branch-target-enforcement", Row{Body: ir.LandingPads})

// stringAttributes has those that LLVM itself reads or writes.
var stringAttributes = newTable(`"`,
	honoured("target-cpu", Row{Field: TargetCPU}),
	honoured("target-features", Row{Field: TargetFeatures}),
	honoured("use-soft-float", Row{Body: ir.SoftFloat, Except: AArch64 | X86, Cure: "without -msoft-float"}),
	honoured("frame-pointer", Row{values: map[string]*Row{
		"none":                nothing,
		"all":                 {Class: Honoured, Body: ir.KeepFramePointer},
		"non-leaf":            {Class: Honoured, Body: ir.KeepFramePointerNonLeaf},
		"non-leaf-no-reserve": {Class: Honoured, Body: ir.KeepFramePointerNonLeaf},
		"reserved":            {Class: Honoured, Body: ir.KeepFramePointerNonLeaf},
	}}),
	honoured("no-jump-tables", Row{Body: ir.NoJumpTables}),
	honoured("disable-tail-calls", Row{Body: ir.NoTailCalls}),
	honoured("interrupt interrupt_handler", Row{Body: ir.Interrupt}),
	honoured("saveall", Row{Body: ir.SaveAll | ir.NoTailCalls, Except: ^H8}),
	honoured("long-call", Row{Body: ir.CalledFromAfar}),
	honoured("implicit-section-name", Row{Field: TextSection}),
	honoured("data-section", Row{Field: DataSection}),
	honoured("bss-section", Row{Field: ZeroSection}),
	honoured("rodata-section", Row{Field: ConstantSection}),
	honoured("relro-section", Row{Field: RelocatedSection}),
	honoured("dontcall-error", Row{Field: CallError}),
	honoured("dontcall-warn", Row{Field: CallWarning}),
	honoured("warn-stack-size", Row{Field: FrameLimit}),
	honoured("trap-func-name", Row{Field: TrapFunction}),
	honoured("probe-stack", Row{Body: ir.ProbeStack}),
	honoured("stack-probe-size", Row{Field: ProbeInterval}),
	honoured("stack-protector-buffer-size", Row{Field: BufferSize}),
	honoured("branch-target-enforcement", Row{values: map[string]*Row{
		"": landingPads, "true": landingPads, "false": {Class: Honoured, Declines: ir.LandingPads},
	}}),
	honoured("sign-return-address", Row{values: map[string]*Row{
		"none":     {Class: Honoured, Declines: ir.SignReturn | ir.SignLeaves},
		"non-leaf": onlyOn(AArch64, "sign-return-address", Row{Body: ir.SignReturn, Declines: ir.SignLeaves}),
		"all":      onlyOn(AArch64, "sign-return-address", Row{Body: ir.SignReturn | ir.SignLeaves}),
	}}),
	honoured("sign-return-address-key", Row{values: map[string]*Row{
		"a_key": {Class: Honoured, Declines: ir.SignWithB}, "b_key": {Class: Honoured, Body: ir.SignWithB},
	}}),
	honoured("instrument-function-entry", Row{Field: EnterHook}),
	honoured("instrument-function-exit", Row{Field: ExitHook}),
	honoured("instrument-function-entry-inlined", Row{Field: LateEnterHook}),
	honoured("instrument-function-exit-inlined", Row{Field: LateExitHook}),
	honoured("patchable-function-entry", Row{Field: EntryNops}),
	honoured("patchable-function-prefix", Row{Field: PrefixNops}),
	honoured("patchable-function-entry-section", Row{Field: PatchSection}),
	// cmodel-cc adds this where the IR writes C's long double as a double.
	honoured("cmodel-long-double", Row{Field: LongDouble}),

	refused(`branch-protection-pauth-lr ptrauth-returns ptrauth-calls ptrauth-auth-traps ptrauth-indirect-gotos
		aarch64-jump-table-hardening`, plainBranchProtection),
	refused("fentry-call mnop-mcount mrecord-mcount", "without -mfentry"),
	refused("xray-instruction-threshold", "without -fxray-instrument"),
	group{"function-instrument", Row{values: map[string]*Row{"xray-never": nothing}}},
	group{"zero-call-used-regs", Row{values: map[string]*Row{"skip": nothing}}},
	refused(`split-stack patchable-function mips16 micromips
		no_caller_saved_registers stackrealign backchain packed-stack save-reg-params toc-data indirect-tls-seg-refs
		use_shadow_register_set use_debug_exception_return
		signal monitor interrupt_thread cmse_nonsecure_entry loader-replaceable marked_for_windows_hot_patching
		aarch64_pstate_sm_body aarch64_pstate_sm_compatible aarch64_new_za aarch64_new_zt0 aarch64_pstate_za_new`, ""),
	group{`no_callee_saved_registers cmse_nonsecure_call aarch64_pstate_sm_enabled aarch64_pstate_za_shared
		aarch64_in_za aarch64_out_za aarch64_inout_za aarch64_preserves_za
		aarch64_in_zt0 aarch64_out_zt0 aarch64_inout_zt0 aarch64_preserves_zt0`, Row{BindsCallers: true}},

	// These permit, suggest, or describe the program's surroundings.
	harmless(`less-precise-fpmad no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math no-trapping-math unsafe-fp-math
		approx-func-fp-math denormal-fp-math denormal-fp-math-f32 reciprocal-estimates tune-cpu min-legal-vector-width
		prefer-vector-width no-builtins no-realign-stack no-stack-arg-probe short-call nomips16 nomicromips nooutline
		aarch64_za_state_agnostic allow_direct_access_in_hot_patch_function guard_nocf thunk uniform-work-group-size`),
	// These are for the optimiser.
	harmless(`alloc-family alloc-variant-zeroed modular-format vector-function-abi-variant llvm.assume fmv-features
		profile-sample-accurate use-sample-profile sample-profile-suffix-elision-policy no-inline-line-tables
		inline-max-stacksize`),
	// Every return matches a call anyway.
	harmless("guarded-control-stack"),
	// These only qualify something that is refused.
	harmless("xray-ignore-loops xray-log-args xray-skip-entry xray-skip-exit"),
)

// StringAttribute returns the row of the attribute "key"="value".
func StringAttribute(key, value string) *Row { return stringAttributes.open(key, value) }
