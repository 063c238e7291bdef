package main

// The manual's commands run, and its links lead somewhere.

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// pages returns the text of each page by its path.
func pages(t *testing.T) map[string]string {
	repo, err := judge.RepoPath()
	require.NoError(t, err)
	texts := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md"} {
		paths, err := filepath.Glob(filepath.Join(repo, pattern))
		require.NoError(t, err)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			texts[path] = strings.ReplaceAll(string(text), "\r", "")
		}
	}
	return texts
}

var (
	shellBlock = regexp.MustCompile("(?ms)^```sh\n(.*?)^```")
	anyBlock   = regexp.MustCompile("(?ms)^```.*?^```")
	heading    = regexp.MustCompile(`(?m)^#+ (.*)`)
	link       = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	notInSlug  = regexp.MustCompile(`[^\w -]`)
	// toolName finds the outside programs in a block.
	toolName = regexp.MustCompile(`\b(qemu-\w+|gdb-multiarch|gdb|git|rustc|ldc2|meson|[\w-]+-linux-gnu-gcc|h8300-elf-run)\b`)
)

func TestLinksOfTheManual(t *testing.T) {
	texts, anchors := pages(t), map[string]bool{}
	for path, text := range texts {
		for _, match := range heading.FindAllStringSubmatch(anyBlock.ReplaceAllString(text, ""), -1) {
			anchors[path+"#"+strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")] = true
		}
	}
	for path, text := range texts {
		for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(text, "code"), -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			_, err := os.Stat(target)
			assert.True(t, err == nil && (match[2] == "" || anchors[target+"#"+match[2]]), "%s: %s", path, match[0])
		}
	}
}

// TestCommandsOfTheManual runs each sh block in a folder with the files of testdata/manual.txtar.
func TestCommandsOfTheManual(t *testing.T) {
	fixtures, err := txtar.ParseFile("testdata/manual.txtar")
	require.NoError(t, err)
	env := readersEnvironment(t)
	used := map[string]bool{}
	for path, text := range pages(t) {
		for i, match := range shellBlock.FindAllStringSubmatch(text, -1) {
			block, before := match[1], ""
			for _, file := range fixtures.Files {
				if start, ok := strings.CutPrefix(file.Name, "before: "); ok && strings.HasPrefix(block, start) {
					before, used[file.Name] = string(file.Data), true
				}
			}
			t.Run(fmt.Sprint(filepath.Base(path), "/", i+1), func(t *testing.T) {
				t.Parallel()
				runBlock(t, fixtures, env, before, block)
			})
		}
	}
	for _, file := range fixtures.Files {
		assert.Equal(t, strings.HasPrefix(file.Name, "before: "), used[file.Name], file.Name)
	}
}

// readersEnvironment has the commands on PATH, and LLVM's under their plain names.
func readersEnvironment(t *testing.T) []string {
	bin, err := judge.Commands(t.TempDir())
	judge.Check(t, err)
	repo, err := judge.RepoPath()
	require.NoError(t, err)
	clang, err := filepath.EvalSymlinks(judge.Tool(t, judge.Clang))
	require.NoError(t, err)
	h8, err := judge.CachePath("h8300-elf", "bin")
	require.NoError(t, err)
	folders := strings.Join([]string{bin, filepath.Dir(clang), h8, os.Getenv("PATH")}, string(os.PathListSeparator))
	return []string{"PATH=" + folders, "CHECKOUT=" + repo}
}

func runBlock(t *testing.T, fixtures *txtar.Archive, env []string, before, block string) {
	switch first, _, _ := strings.Cut(before, "\n"); {
	case first == "# This runs the tests.":
		t.Skip("it is running")
	case first == "# Slow.":
		requireFull(t)
	}
	for _, tool := range toolName.FindAllString(block, -1) {
		judge.Tool(t, tool)
	}
	dir := t.TempDir()
	for _, file := range fixtures.Files {
		if !strings.HasPrefix(file.Name, "before: ") {
			write(t, filepath.Join(dir, file.Name), file.Data)
		}
	}
	if strings.Contains(block, ":1234") {
		block = strings.ReplaceAll(block, "1234", freePort(t))
	}
	script := "trap 'jobs -p | xargs -r kill 2>/dev/null || :' EXIT\n"
	for line := range strings.Lines(before + block) { // set -e would overlook the left side of &&
		script += line + "[ $? = 0 ] || exit 1\n"
	}
	judge.Check(t, judge.Do(judge.Command{
		Args: []string{"bash", "-x", "-o", "pipefail", "-c", strings.ReplaceAll(script, " ~/", " ./")},
		Dir:  dir, Env: append([]string{"GIT_CONFIG_GLOBAL=" + dir + "/config"}, env...),
	}))
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "localhost:0")
	require.NoError(t, err)
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}
