// Emulators of whole machines. None needs a maker's ROM.

package judge

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"
)

// A Machine runs a program in its own format.
type Machine struct {
	Name string
	// Flags make cmodel-cc build for it.
	Flags []string
	// Slow says that scripts/install-judges leaves its emulator out, unless CMODEL_FULL=1.
	Slow bool

	// program is where in a scratch folder the program goes, beside the files.
	program string
	files   map[string]string
	// command runs in that folder.
	command string
	// output is the file that receives what the program prints, if not the emulator's own output.
	output string
	// line, if set, picks the program's lines from among the emulator's.
	line *regexp.Regexp
	// needsScreen says that the emulator will not start without one.
	needsScreen bool
}

// The machines.
var (
	MegaDrive = &Machine{
		Name: "megadrive", Flags: strings.Fields("--target=m68k-elf -Wl,--oformat=binary"),
		program: "rom.bin", command: "/usr/games/blastem -t -m gen -b 1000 rom.bin",
		line: regexp.MustCompile(`KDEBUG MESSAGE: (.*\n)`),
	}
	AtariST = &Machine{
		Name: "atari", Flags: strings.Fields("--target=m68k-elf -Wl,--oformat=tos"), program: "PROGRAM.TOS",
		command: "hatari --tos none --sound off --fast-forward on --memsize 4 --log-level error --run-vbls 20000 PROGRAM.TOS",
	}
	Amiga = &Machine{
		Name: "amiga", Flags: strings.Fields("--target=m68k-elf -Wl,--oformat=hunk"), Slow: true, needsScreen: true,
		program: "disk/program", output: "disk/output",
		files:   map[string]string{"disk/S/Startup-Sequence": "program >SYS:output Agnus \"Denise and Paula\"\n"},
		command: "fs-uae --amiga_model=A500 --kickstart_file=internal --fast_memory=4096 --hard_drive_0=disk --warp_mode=1",
	}
	PlayStation = &Machine{
		Name: "playstation", Flags: strings.Fields("--target=mipsel-none-elf -march=r3000 -msoft-float -Wl,--oformat=psexe"),
		program: "program.exe", files: map[string]string{".mednafen/firmware/bios": playstationBIOS()},
		command: "/usr/games/mednafen -sound 0 -video.driver softfb -nothrottle 1 -psx.bios_sanity 0 " +
			"-psx.bios_na bios -psx.bios_jp bios -psx.bios_eu bios -psx.dbg_level 3 program.exe",
	}
	GameCube = &Machine{
		Name: "gamecube", Flags: strings.Fields("--target=powerpc-eabi -mcpu=750 -Wl,--oformat=dol"), Slow: true,
		program: "program.dol", command: "/usr/games/dolphin-emu-nogui -u user -p headless -v Null -e program.dol",
		files: map[string]string{
			"user/Config/Logger.ini":  "[Options]\nWriteToConsole = True\nVerbosity = 4\n[Logs]\nOSREPORT = True\n",
			"user/Config/Dolphin.ini": "[Analytics]\nEnabled = False\nPermissionAsked = True\n[DSP]\nBackend = No Audio Output\n",
		},
		line: regexp.MustCompile(`\[OSREPORT\]: (.*\n)`),
	}
	// Malta is a board with a MIPS32 core.
	Malta = &Machine{
		Name: "malta", Flags: strings.Fields("--target=mipsel-none-elf -march=mips32 -Ttext=0x80100000"),
		program: "program", command: "qemu-system-mipsel -M malta -kernel program" + quietBoard,
	}
	// PReP is a PowerPC board, which enters a program at the symbol reset.
	PReP = &Machine{
		Name: "prep", Flags: strings.Fields("--target=powerpc-eabi -Ttext=0x100000 -e reset"),
		program: "program", command: "qemu-system-ppc -M 40p -device loader,file=program,cpu-num=0" + quietBoard,
	}
)

// With returns the machine with more options for its emulator.
func (m *Machine) With(options string) *Machine {
	changed := *m
	changed.command = strings.Replace(m.command, " ", " "+options+" ", 1)
	return &changed
}

const quietBoard = " -display none -monitor none -serial stdio -nic none -vga none -no-reboot -icount shift=3"

// playstationBIOS makes the kernel's second table return at once, where mednafen watches for output. Its
// zeros then run into mednafen's loader.
func playstationBIOS() string {
	const size = 512 << 10
	code, _ := binary.Append(nil, binary.LittleEndian, []uint32{
		0x3c0803e0, 0x35080008, // li $t0, the encoding of jr $ra
		0xac0800b0, 0xac0000b4, // sw $t0, 0xb0($0); sw $0, 0xb4($0)
	})
	return string(append(code, make([]byte, size-len(code))...))
}

// Run returns what a program has printed once that contains last. Few machines can switch themselves off, so it
// is an error if the emulator ends before then, or the time is up.
func (m *Machine) Run(program, last string, limit time.Duration) (printed string, err error) {
	dir, err := os.MkdirTemp("", m.Name)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	contents, err := os.ReadFile(program)
	if err == nil {
		err = m.furnish(dir, contents)
	}
	if err != nil {
		return "", err
	}
	env := []string{"HOME=" + dir, "SDL_AUDIODRIVER=dummy", "ALSOFT_DRIVERS=null", "SDL_VIDEODRIVER=dummy"}
	if m.needsScreen {
		screen, err := start(dir, "screen", env, "Xvfb -displayfd 1 -nolisten tcp")
		if err != nil {
			return "", err
		}
		defer screen.stop()
		number, err := screen.await(func() string { return read(dir, "screen") }, "\n", limit)
		if err != nil {
			return "", err
		}
		env = append(env, "SDL_VIDEODRIVER=x11", "DISPLAY=:"+strings.TrimSpace(number))
	}
	emulator, err := start(dir, "log", env, m.command)
	if err != nil {
		return "", err
	}
	defer emulator.stop()
	if printed, err = emulator.await(func() string { return m.printed(dir) }, last, limit); err != nil {
		log := read(dir, "log")
		err = fmt.Errorf("%s %w; it printed %q, and its log ends:\n%s", m.Name, err, printed, log[max(len(log)-1000, 0):])
	}
	return printed, err
}

func (m *Machine) furnish(dir string, program []byte) error {
	files := map[string]string{m.program: string(program)}
	maps.Copy(files, m.files)
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
			return err
		}
	}
	return nil
}

// read returns nothing for a file that is not there yet.
func read(dir, name string) string {
	text, _ := os.ReadFile(filepath.Join(dir, name))
	return string(bytes.ReplaceAll(text, []byte("\r"), nil))
}

func (m *Machine) printed(dir string) (text string) {
	all := read(dir, cmp.Or(m.output, "log"))
	if m.line == nil {
		return all
	}
	for _, line := range m.line.FindAllStringSubmatch(all, -1) {
		text += line[1]
	}
	return text
}

// A process runs in the background.
type process struct {
	*exec.Cmd
	ended chan struct{}
}

// start sends all that a command writes to a file, unbuffered.
func start(dir, log string, env []string, command string) (*process, error) {
	args := strings.Fields(command)
	if _, err := exec.LookPath(args[0]); err != nil {
		return nil, &MissingError{Name: filepath.Base(args[0])}
	}
	out, err := os.Create(filepath.Join(dir, log))
	if err != nil {
		return nil, err
	}
	defer out.Close()
	p := &process{exec.Command("stdbuf", append([]string{"-o0"}, args...)...), make(chan struct{})}
	p.Dir, p.Env, p.Stdout, p.Stderr = dir, append(os.Environ(), env...), out, out
	if err := p.Start(); err != nil {
		return nil, err
	}
	go func() {
		p.Wait()
		close(p.ended)
	}()
	return p, nil
}

// stop lets the process tidy up, if it does so at once.
func (p *process) stop() {
	p.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.ended:
	case <-time.After(200 * time.Millisecond):
		p.Process.Kill()
		<-p.ended
	}
}

func (p *process) await(look func() string, wanted string, limit time.Duration) (string, error) {
	timeout := time.After(limit)
	for {
		var err error
		select {
		case <-p.ended:
			err = fmt.Errorf("ended before %q", wanted)
		case <-timeout:
			err = fmt.Errorf("had not come to %q after %v", wanted, limit)
		case <-time.After(20 * time.Millisecond):
		}
		if text := look(); strings.Contains(text, wanted) {
			return text, nil
		} else if err != nil {
			return text, err
		}
	}
}
