package cli

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// try runs a command that logs what it is told, and then fails with runErr.
func try(runErr error, args ...string) (log, stdout, stderr string, status int) {
	var seen []string
	var out, errOut strings.Builder
	note := func(name string) Setter {
		return func(value string) error {
			seen = append(seen, name+":"+value)
			return nil
		}
	}
	var jobs int
	c := Command{
		Name: "tool", Usage: "FILE", AnyDashes: true, File: note("file"), Stdout: &out, Stderr: &errOut,
		Examples: []string{"tool a.ll"},
		Options: []Option{
			{Names: "-o --output", Arg: "FILE", Help: "where to write", Set: note("o")},
			{Names: "-T", Arg: "FILE", Set: note("T")},
			{Names: "-Ttext", Arg: "ADDRESS", Set: note("Ttext")},
			{Names: "-L", Arg: "DIR", Style: Joined, Set: note("L")},
			{Names: "-Wl,", Arg: "OPT", Style: Prefix, Set: note("Wl")},
			{Names: "--build-id", Arg: "KIND", Style: Optional, Set: note("id")},
			{Names: "--relax", Set: note("relax")},
			{Names: "-j", Arg: "N", Set: Number(&jobs, 1)},
			{Names: "-mcmodel", Arg: "M", Set: Choice(&jobs, map[string]int{"small": 1, "large": 2})},
			{Names: "-g"},
		},
	}
	status = c.Main(args, func() error { return runErr })
	return strings.Join(seen, " "), out.String(), errOut.String(), status
}

func TestSpellings(t *testing.T) {
	for args, want := range map[string]string{
		"a -o x b":                       "file:a o:x file:b",
		"-ox -o=y --output=z --output w": "o:x o:y o:z o:w",
		"-output v -relax -g":            "o:v relax:",
		"-Ttext=1 -Ttext 2 -Tx.ld":       "Ttext:1 Ttext:2 T:x.ld",
		"-L=a -L b -Wl,-Map=m":           "L:=a L:b Wl:-Map=m",
		"--build-id a --build-id=sha1":   "id: file:a id:sha1",
		"- -- -o":                        "file:- file:-o",
	} {
		log, _, stderr, status := try(nil, strings.Fields(args)...)
		assert.Equal(t, want, log, args)
		assert.Equal(t, ExitOK, status, stderr)
	}
}

func TestBadUsage(t *testing.T) {
	for arg, want := range map[string]string{
		"--relxa":                "unknown option --relxa; did you mean --relax?",
		"-mcmodle=small":         "unknown option -mcmodle; did you mean -mcmodel?",
		"--zebra":                "unknown option --zebra",
		"--relax=1":              "option --relax takes no value",
		"-o":                     "option -o needs a value: FILE",
		"-j0":                    `-j: "0" is not a whole number of at least 1`,
		"-j18446744073709551615": "-j: 18446744073709551615 is too large",
		"-mcmodel=big":           `-mcmodel: "big" is not one of large, small`,
	} {
		_, _, stderr, status := try(nil, arg)
		assert.Equal(t, "tool: error: "+want+"\nTry 'tool --help'.\n", stderr)
		assert.Equal(t, ExitUsage, status)
	}
}

func TestHelpAndVersionDoNotRun(t *testing.T) {
	_, stdout, _, status := try(errors.New("ran"), "--help")
	assert.Equal(t, ExitOK, status)
	assert.Regexp(t, `(?s)-o FILE, --output=FILE +where to write.*Examples:\n  tool a.ll\n`, stdout)
	assert.NotContains(t, stdout, "--relax")

	_, stdout, _, status = try(errors.New("ran"), "--version")
	assert.Equal(t, ExitOK, status)
	assert.Equal(t, "tool "+Version()+"\n", stdout)
}

func TestMessages(t *testing.T) {
	_, _, stderr, status := try(errors.Join(errors.New("a.ll:1:2: error: bad"), errors.New("worse")))
	assert.Equal(t, "a.ll:1:2: error: bad\ntool: error: worse\n", stderr)
	assert.Equal(t, ExitFailed, status)
}

func TestResponseFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"outer": "\ufeff-o 'é b'\r\n@inner\t\"it's\" \"\"",
		"inner": `c\ d C:\dir\f.o`,
		"loop":  "@loop",
		"open":  `"a`,
		"wide":  "\xff\xfe-\x00o\x00",
	} {
		require.NoError(t, os.WriteFile(name, []byte(text), DataFile))
	}
	words, err := ExpandResponseFiles([]string{"@outer", "z"})
	require.NoError(t, err)
	assert.Equal(t, []string{"-o", "é b", "c d", `C:\dir\f.o`, "it's", "", "z"}, words)

	for name, want := range map[string]string{"loop": "name itself", "open": "not closed", "wide": "UTF-16", "absent": "cannot read"} {
		_, err := ExpandResponseFiles([]string{"@" + name})
		assert.ErrorContains(t, err, want)
	}
}

func TestAThousandResponseFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("one", []byte("word"), DataFile))
	words, err := ExpandResponseFiles(slices.Repeat([]string{"@one"}, 1000))
	require.NoError(t, err)
	assert.Len(t, words, 1000)
	_, err = ExpandResponseFiles(slices.Repeat([]string{"@one"}, 1001))
	assert.ErrorContains(t, err, "more than 1000 response files")
}

func assertOnlyOutput(t *testing.T, want string) {
	t.Helper()
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, entries, 1)
	data, err := ReadInput("out")
	require.NoError(t, err)
	assert.Equal(t, want, string(data))
}

func TestFailureKeepsEarlierOutput(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, WriteBytes("out", DataFile, []byte("old")))
	err := WriteOutput("out", DataFile, func(w io.Writer) error {
		io.WriteString(w, "half")
		return errors.New("broke")
	})
	assert.EqualError(t, err, "broke")
	assertOnlyOutput(t, "old")

	assert.ErrorContains(t, WriteBytes(filepath.Join("absent", "out"), DataFile, nil), "cannot write absent")
	assert.ErrorContains(t, CheckOutput("./out", []string{"x", "out"}), "would overwrite the input out")
	assert.NoError(t, CheckOutput("out", []string{"x"}))
}

func TestDevicesAreWrittenDirectly(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/full")
	}
	assert.NoError(t, WriteBytes(os.DevNull, DataFile, []byte("x")))
	assert.EqualError(t, WriteBytes("/dev/full", DataFile, []byte("x")), "cannot write /dev/full: no space left on device")
}

func TestInterruptLeavesNoTemporaryFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot interrupt itself")
	}
	if os.Getenv("CLI_TEST_INTERRUPT") != "" {
		WriteOutput("out", DataFile, func(io.Writer) error {
			self, _ := os.FindProcess(os.Getpid())
			self.Signal(syscall.SIGTERM)
			time.Sleep(time.Minute)
			return nil
		})
		return
	}
	self, err := os.Executable()
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	require.NoError(t, WriteBytes("out", DataFile, []byte("old")))
	child := exec.Command(self, "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "CLI_TEST_INTERRUPT=1")
	assert.EqualError(t, child.Run(), "exit status 143")
	assertOnlyOutput(t, "old")
}

func TestDraftReplacesAFileOnlyWhenPublished(t *testing.T) {
	folder := t.TempDir()
	name := filepath.Join(folder, "out")
	require.NoError(t, os.WriteFile(name, []byte("old"), 0o666))
	for _, want := range []string{"old", "new\x00"} {
		draft := NewDraft(name, DataFile, 4)
		if draft == nil {
			t.Skip("the system maps no new files")
		}
		if copy(draft.Bytes, "new"); want != "old" {
			require.NoError(t, draft.Publish())
		}
		draft.Discard()
		got, err := os.ReadFile(name)
		require.NoError(t, err)
		require.Equal(t, want, string(got))
		files, err := os.ReadDir(folder)
		require.NoError(t, err)
		require.Len(t, files, 1)
	}
}
