package runtime

import (
	"embed"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cmodelgen/cmodel/internal/cli"
)

//go:embed include
var headers embed.FS

func eachHeader(visit func(name string, text []byte) error) error {
	return fs.WalkDir(headers, "include", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := headers.ReadFile(path)
		if err != nil {
			return err
		}
		return visit(strings.TrimPrefix(path, "include/"), text)
	})
}

// WriteHeaders puts the C headers in a folder. It leaves alone those that are
// current, so that make sees no change.
func WriteHeaders(dir string) error {
	return eachHeader(func(name string, text []byte) error {
		path := filepath.Join(dir, name)
		if old, _ := os.ReadFile(path); string(old) == string(text) {
			return nil
		}
		if err := os.MkdirAll(filepath.Dir(path), cli.ProgramFile); err != nil {
			return cli.FileError("write", path, err)
		}
		return cli.WriteBytes(path, cli.DataFile, text)
	})
}

// CachedHeaders returns a folder in the user's cache that holds the C headers.
func CachedHeaders() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	sum := fnv.New64a()
	if err := eachHeader(func(_ string, text []byte) error {
		_, err := sum.Write(text)
		return err
	}); err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "cmodel", fmt.Sprintf("include-%x", sum.Sum64()))
	return dir, WriteHeaders(dir)
}
