// Input and output files. Output appears whole or not at all.

package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/cmodelgen/cmodel/internal/object/mapfile"
	"github.com/cmodelgen/cmodel/internal/sparse"
)

// Permissions of new files, before the umask.
const (
	DataFile    fs.FileMode = 0o666
	ProgramFile fs.FileMode = 0o777
)

// FileError words a failure as "cannot VERB NAME: cause".
func FileError(verb, name string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, name, err)
}

// ReadInput returns the contents of a file, or of standard input for "-". They
// may be mapped until the process ends, and cannot be changed.
func ReadInput(name string) (data []byte, err error) {
	if name == "-" {
		name = "standard input"
		data, err = io.ReadAll(os.Stdin)
	} else {
		data, _, err = mapfile.Read(name, nil)
	}
	if err != nil {
		return nil, FileError("read", name, err)
	}
	return data, nil
}

// CheckOutput refuses an output that is one of the inputs, under any name.
func CheckOutput(output string, inputs []string) error {
	out, err := os.Stat(output)
	if output == "-" || err != nil || !out.Mode().IsRegular() {
		return nil
	}
	for _, input := range inputs {
		if in, err := os.Stat(input); err == nil && os.SameFile(in, out) {
			return Usagef("the output %s would overwrite the input %s", output, input)
		}
	}
	return nil
}

// WriteOutput creates the file called name, "-" being standard output, with
// what write gives. It writes under a temporary name and renames, so a failure
// or an interrupt leaves an earlier file whole. Devices and pipes are written
// directly. The writer is not buffered.
func WriteOutput(name string, perm fs.FileMode, write func(io.Writer) error) error {
	if isStandardOutput(name) {
		return write(namedWriter{file: os.Stdout, name: "standard output"})
	}
	if isStream(name) {
		f, err := os.OpenFile(name, os.O_WRONLY, 0)
		if err != nil {
			return FileError("write", name, err)
		}
		return fill(namedWriter{file: f, name: name}, write)
	}
	r, err := newReplacement(name, perm)
	if err != nil {
		return FileError("write", name, err)
	}
	defer r.remove()
	if err := fill(namedWriter{file: r.file, name: name, isNew: true}, write); err != nil {
		return err
	}
	return r.publish()
}

func isStandardOutput(name string) bool { return name == "-" || name == "/dev/stdout" }

// replacement is a temporary file beside the target that a name leads to.
type replacement struct {
	file         *os.File
	name, target string
	remove       func()
}

func newReplacement(name string, perm fs.FileMode) (r *replacement, err error) {
	r = &replacement{name: name, target: name}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		r.target = resolved
	}
	temp := filepath.Join(filepath.Dir(r.target), fmt.Sprintf(".cmodel-%016x.tmp", rand.Uint64()))
	r.remove, err = Temporary(func() (_ string, err error) {
		r.file, err = os.OpenFile(temp, os.O_RDWR|os.O_CREATE|os.O_EXCL, perm)
		return temp, err
	})
	return r, err
}

func (r *replacement) publish() error {
	if err := os.Rename(r.file.Name(), r.target); err != nil {
		return FileError("write", r.name, err)
	}
	return nil
}

// WriteBytes is [WriteOutput] for contents that are ready.
func WriteBytes(name string, perm fs.FileMode, data []byte) error {
	return WriteOutput(name, perm, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// fill writes and closes a file.
func fill(w namedWriter, write func(io.Writer) error) error {
	err := write(w)
	if closeErr := w.file.Close(); err == nil && closeErr != nil {
		return FileError("write", w.name, closeErr)
	}
	return err
}

// A namedWriter reports failures under the name that the user gave.
type namedWriter struct {
	file *os.File
	name string
	// isNew says that it is a regular file that was empty, in which zeros may be holes.
	isNew bool
}

func (w namedWriter) Write(p []byte) (n int, err error) {
	if w.isNew {
		n, err = writeSparse(w.file, p)
	} else {
		n, err = w.file.Write(p)
	}
	if err != nil {
		err = FileError("write", w.name, err)
	}
	return n, err
}

func writeSparse(f *os.File, p []byte) (done int, err error) {
	const worthReserving = 256 << 10
	for at, piece := range sparse.Pieces(p) {
		if at > done {
			if _, err := f.Seek(int64(at-done), io.SeekCurrent); err != nil {
				return done, err
			}
		}
		if len(piece) >= worthReserving {
			if offset, err := f.Seek(0, io.SeekCurrent); err == nil {
				reserve(f, offset, len(piece))
			}
		}
		n, err := f.Write(piece)
		if done = at + n; err != nil {
			return done, err
		}
	}
	return done, nil
}

// temporaries are the paths to remove if a signal ends the process.
var temporaries struct {
	sync.Mutex
	paths map[string]bool
}

// Temporary calls create, which makes a file or folder. That is removed when
// remove is called, or when a signal ends the process.
func Temporary(create func() (path string, err error)) (remove func(), err error) {
	temporaries.Lock()
	defer temporaries.Unlock()
	if temporaries.paths == nil {
		temporaries.paths = map[string]bool{}
		cleanUpOnSignal()
	}
	path, err := create()
	if err != nil {
		return nil, err
	}
	temporaries.paths[path] = true
	return func() {
		temporaries.Lock()
		defer temporaries.Unlock()
		os.RemoveAll(path)
		delete(temporaries.paths, path)
	}, nil
}

// TemporaryFolder makes a [Temporary] folder whose name starts with prefix.
func TemporaryFolder(prefix string) (path string, remove func(), err error) {
	remove, err = Temporary(func() (_ string, err error) {
		path, err = os.MkdirTemp("", prefix)
		return path, err
	})
	return path, remove, err
}

func cleanUpOnSignal() {
	const killedBySignal = 128 // shells add the signal's number
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	go func() {
		s := <-signals
		temporaries.Lock()
		for path := range temporaries.paths {
			os.RemoveAll(path)
		}
		os.Exit(killedBySignal + int(s.(syscall.Signal)))
	}()
}
