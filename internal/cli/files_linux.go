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

// mapNew returns the memory of an empty file, grown to a size, or nil. Without
// its blocks the file is not mapped, since a full disk would then be a fault.
func mapNew(f *os.File, size int) []byte {
	if unix.Fallocate(int(f.Fd()), 0, 0, int64(size)) != nil {
		return nil
	}
	data, err := unix.Mmap(int(f.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil
	}
	_ = unix.Madvise(data, unix.MADV_HUGEPAGE) // it is only advice
	return data
}

func unmap(data []byte) { _ = unix.Munmap(data) } // it fails only for nil
