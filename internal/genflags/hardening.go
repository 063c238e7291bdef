package genflags

// The options of hardening, for IR that does not state them itself.

import (
	"fmt"
	"strings"

	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/isa"
)

// Hardening returns the rows that fill h.
func Hardening(h *codegen.Hardening) []cli.Option {
	const full = isa.LandingPads | isa.ShadowStack
	level := &h.StackProtector
	return []cli.Option{
		{Names: "-fstack-protector", Help: "guard the frames with buffers; also -strong and -all",
			Set: cli.Store(level, codegen.ProtectBuffers)},
		{Names: "-fstack-protector-strong", Set: cli.Store(level, codegen.ProtectStrong)},
		{Names: "-fstack-protector-all", Set: cli.Store(level, codegen.ProtectAll)},
		{Names: "-fno-stack-protector", Set: cli.Store(level, codegen.DefaultProtector)},
		{Names: "-fstack-clash-protection", Help: "touch each page by which the stack grows",
			Set: cli.Store(&h.ProbeStack, true)},
		{Names: "-fno-stack-clash-protection", Set: cli.Store(&h.ProbeStack, false)},
		{Names: "-mbranch-protection", Arg: "KINDS",
			Help: "AArch64: standard, none, or bti, pac-ret and gcs joined by +",
			Set:  branchProtection(&h.Protection)},
		{Names: "-fcf-protection", Help: "x86-64: mark where indirect branches may land; also =branch, =return, =none",
			Set: cli.Store(&h.Protection, full)},
		{Names: "-fcf-protection=", Arg: "KIND", Style: cli.Prefix, Set: cli.Choice(&h.Protection,
			map[string]isa.Protection{"full": full, "branch": isa.LandingPads, "return": isa.ShadowStack, "none": 0})},
	}
}

func branchProtection(p *isa.Protection) cli.Setter {
	kinds := map[string]isa.Protection{
		"none": 0, "bti": isa.LandingPads, "pac-ret": isa.SignedReturns, "gcs": isa.ShadowStack,
		"standard": isa.LandingPads | isa.SignedReturns | isa.ShadowStack,
	}
	return func(value string) error {
		*p = 0
		for word := range strings.SplitSeq(value, "+") {
			kind, known := kinds[word]
			if !known {
				return fmt.Errorf("%q is not one of standard, none, bti, pac-ret and gcs", word)
			}
			*p |= kind
		}
		return nil
	}
}
