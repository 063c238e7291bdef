package cli

import (
	"os"

	"golang.org/x/sys/unix"
)

// reserve gives a file its blocks in one step, which makes a large write several times as fast.
// If it fails, the write finds out whether there is room.
func reserve(f *os.File, offset int64, size int) {
	_ = unix.Fallocate(int(f.Fd()), unix.FALLOC_FL_KEEP_SIZE, offset, int64(size))
}
