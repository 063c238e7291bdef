// The hazards of MIPS I, which the emulator forgives.

package conformance

import (
	"debug/elf"
	"encoding/binary"
	"fmt"

	"github.com/cmodelgen/cmodel/internal/mipsabi"
	"github.com/cmodelgen/cmodel/isa"
	mipsisa "github.com/cmodelgen/cmodel/isa/mips"
	"github.com/cmodelgen/cmodel/sched"
)

// readMIPS returns the code of an ELF file, and the processor that its header names.
func readMIPS(path string) (cpu *isa.CPU, processor string, code []sched.Code, err error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, "", nil, err
	}
	defer file.Close()
	for _, s := range file.Sections {
		if s.Flags&elf.SHF_EXECINSTR != 0 && err == nil {
			code = append(code, sched.Code{Address: s.Addr})
			code[len(code)-1].Bytes, err = s.Data()
		}
	}
	cpu, processor = mipsisa.CPUEL, "mips1"
	if file.Data == elf.ELFDATA2MSB {
		cpu = mipsisa.CPU
	}
	var abi mipsabi.ABIFlags
	if s := file.SectionByType(mipsabi.SectionABIFlags); s != nil && binary.Read(s.Open(), file.ByteOrder, &abi) == nil && abi.Level > 1 {
		processor = "mips32"
	}
	return cpu, processor, code, err
}

func checkHazards(program string) error {
	cpu, processor, code, err := readMIPS(program)
	if found := sched.CheckHazards(cpu, processor, code); len(found) > 0 {
		return fmt.Errorf("%d hazards, the first at %v", len(found), found[0])
	}
	return err
}
