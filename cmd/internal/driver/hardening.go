package driver

// The options of hardening. clang writes them into its IR; for other sources cmodel must be told.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/genflags"
)

const probeFlag, noProbeFlag = "-fstack-clash-protection", "-fno-stack-clash-protection"

func isHardening(flag string) bool {
	return hasPrefixIn(flag, "-fstack-protector -fno-stack-protector -fcf-protection -mbranch-protection") ||
		flag == probeFlag || flag == noProbeFlag
}

// chooseHardening sets what the IR of a source will not say.
func (j *job) chooseHardening(s source) error {
	j.code.Hardening = codegen.Hardening{}
	flags := slices.DeleteFunc(slices.Clone(j.frontEnd), func(flag string) bool {
		// clang passes over probes on the CPUs where LLVM has none.
		return !isHardening(flag) || !s.isFortran() && s.kind() != "ir" && flag != probeFlag && flag != noProbeFlag
	})
	return (&cli.Command{Options: genflags.Hardening(&j.code.Hardening)}).Parse(flags)
}

// userFlags leaves out those of a distribution's usual flags that flang refuses. The paths that
// the maps rewrite are in no program of flang's but for its messages.
func (j *job) userFlags(fortran bool) []string {
	return slices.DeleteFunc(slices.Clone(j.frontEnd), func(flag string) bool {
		return fortran && (isHardening(flag) || hasPrefixIn(flag, "-ffile-prefix-map= -fdebug-prefix-map="))
	})
}
