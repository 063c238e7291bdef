package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	gomodule "golang.org/x/mod/module"
	modzip "golang.org/x/mod/zip"

	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

const version = "v0.1.0"

func requireFull(t *testing.T) {
	if os.Getenv("CMODEL_FULL") != "1" {
		t.Skip("slow: set CMODEL_FULL=1")
	}
}

// A newcomer has an empty folder and an empty module cache, and no network.
type newcomer struct {
	*testing.T
	dir, bin string
	env      []string
}

// arrive sets up a newcomer whose module proxy is a folder, backed by the
// modules that this machine has downloaded.
func arrive(t *testing.T, proxy string) *newcomer {
	n := &newcomer{T: t, dir: t.TempDir(), bin: t.TempDir()}
	downloads := filepath.Join(strings.TrimSpace(judge.Run(t, "go", "env", "GOMODCACHE")), "cache", "download")
	n.env = []string{
		"GOPROXY=file://" + proxy + ",file://" + downloads, "GOSUMDB=off", "GOWORK=off", "GOFLAGS=-modcacherw -trimpath",
		"GOMODCACHE=" + t.TempDir(), "GOBIN=" + n.bin, "PATH=" + n.bin + string(os.PathListSeparator) + os.Getenv("PATH"),
	}
	return n
}

func (n *newcomer) run(args ...string) string {
	n.Helper()
	output, err := judge.Command{Args: args, Dir: n.dir, Env: n.env}.Output()
	judge.Check(n, err)
	return output
}

func write(t *testing.T, path string, data []byte) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(t, os.WriteFile(path, data, 0o777))
}

func readRepo(t *testing.T, name string) []byte {
	path, err := judge.RepoPath(name)
	require.NoError(t, err)
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func moduleArchive(t *testing.T) []byte {
	repo, err := judge.RepoPath()
	require.NoError(t, err)
	var archive bytes.Buffer
	require.NoError(t, modzip.CreateFromDir(&archive, gomodule.Version{Path: module, Version: version}, repo))
	return archive.Bytes()
}

// publish returns a module proxy that holds the working tree.
func publish(t *testing.T) string {
	proxy := t.TempDir()
	for name, data := range map[string][]byte{
		"list": []byte(version + "\n"), version + ".info": []byte(`{"Version":"` + version + `"}`),
		version + ".mod": readRepo(t, "go.mod"), version + ".zip": moduleArchive(t),
	} {
		write(t, filepath.Join(proxy, module, "@v", name), data)
	}
	return proxy
}

// greetOnEveryCPU builds examples/hello as a module of its own, and runs it with nothing on PATH.
func (n *newcomer) greetOnEveryCPU() {
	assert.Equal(n, "cmodelgen "+version+"\n", n.run(filepath.Join(n.bin, "cmodelgen"), "--version"))
	write(n.T, filepath.Join(n.dir, "main.go"), readRepo(n.T, "examples/hello/main.go"))
	n.run("go", "build", "-o", "compiler")
	n.env = append(n.env, "PATH=")
	for _, name := range codegen.Targets() {
		cpu, err := judge.Named(name)
		require.NoError(n, err)
		program := filepath.Join(n.dir, name)
		write(n.T, program, []byte(n.run(filepath.Join(n.dir, "compiler"), name)))
		assert.Equal(n, "Hello, world\n", cpu.Run(n, program).Stdout, name)
	}
}

// doTheMainJobs runs each command, away from the checkout.
func (n *newcomer) doTheMainJobs() {
	command := func(name string, args ...string) string {
		return n.run(append([]string{filepath.Join(n.bin, name)}, args...)...)
	}
	write(n.T, filepath.Join(n.dir, "climate.ll"), readRepo(n.T, "examples/climate.ll"))
	assert.Contains(n, command("cmodelgen", "--run", "-fPIE", "climate.ll"), "288.25 K")
	assert.Contains(n, command("cmodelsize", "climate.ll"), "-mcmodel=")
	source := judge.WriteFile(n.T, "hello.c", "#include <stdio.h>\nint main(void) { puts(\"hello\"); }")
	for _, driver := range []string{"cmodel-cc", "cmodel-c++"} { // which link by cmodelld
		command(driver, "-o", "hello", source)
		assert.Equal(n, "hello\n", n.run(filepath.Join(n.dir, "hello")))
	}
}

var codeBlock = regexp.MustCompile("(?ms)^```(go|console)\n(.*?)^```")

// TestTutorial follows the tutorial: a go block is main.go, and a console block
// holds commands and just what they print.
func TestTutorial(t *testing.T) {
	judge.Tool(t, judge.AArch64.Emulator[0])
	judge.Tool(t, judge.M68k.Emulator[0])
	judge.Tool(t, "gdb")
	n := arrive(t, publish(t))
	blocks := codeBlock.FindAllStringSubmatch(strings.ReplaceAll(string(readRepo(t, "docs/tutorial.md")), "\r", ""), -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		if block[1] == "go" {
			write(t, filepath.Join(n.dir, "main.go"), []byte(block[2]))
			continue
		}
		for _, step := range strings.Split("\n"+block[2], "\n$ ")[1:] {
			command, want, _ := strings.Cut(step, "\n")
			require.Equal(t, strings.Fields(want), strings.Fields(n.run("sh", "-c", command)), command)
		}
	}
	n.greetOnEveryCPU()
}

func TestInstallFromGit(t *testing.T) {
	requireFull(t)
	archive := moduleArchive(t)
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	require.NoError(t, err)
	tree, err := fs.Sub(files, module+"@"+version)
	require.NoError(t, err)
	n, repo := arrive(t, t.TempDir()), t.TempDir()
	require.NoError(t, os.CopyFS(repo, tree))
	n.env = append(n.env, "GOPRIVATE="+module, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_GLOBAL="+judge.WriteFile(t, "config",
		"[user]\nname = test\nemail = test@example.com\n[url \"file://"+repo+"\"]\ninsteadOf = https://"+module+"\n"))
	for _, step := range []string{"init -q", "add .", "commit -qm release", "tag " + version} {
		n.run(append([]string{"git", "-C", repo}, strings.Fields(step)...)...)
	}
	n.run("go", "mod", "init", "hello")
	n.run("go", "get", module)
	n.run("go", "install", module+"/cmd/...@"+version)
	n.doTheMainJobs()
	n.greetOnEveryCPU()
}

func TestArchives(t *testing.T) {
	requireFull(t)
	dir, system := t.TempDir(), runtime.GOOS+"-"+runtime.GOARCH
	archive, err := release(dir, system)
	require.NoError(t, err)
	judge.Run(t, "tar", "-C", dir, "-xf", archive)
	n := &newcomer{T: t, dir: t.TempDir(), bin: filepath.Join(dir, "cmodel-"+system, "bin")}
	n.doTheMainJobs()

	archive, err = release(dir, "windows-amd64")
	require.NoError(t, err)
	files, err := zip.OpenReader(archive)
	require.NoError(t, err)
	defer files.Close()
	for _, name := range []string{"bin/cmodelgen.exe", "include/stdio.h", "docs/tutorial.md"} {
		_, err = fs.Stat(files, "cmodel-windows-amd64/"+name)
		assert.NoError(t, err)
	}
}
