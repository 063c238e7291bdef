//go:build unix

package mapfile

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// Read returns the contents of a file, and whether they must be unmapped.
// It goes round package os, whose files cost several more system calls each.
// A file too small to repay mapping is read into what allocate gives, unless that is nil.
func Read(path string, allocate func(size int) []byte) (data []byte, mapped bool, err error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, false, err
	}
	var info unix.Stat_t
	if err := unix.Fstat(fd, &info); err == nil && info.Mode&unix.S_IFMT == unix.S_IFREG && info.Size > 0 {
		if allocate != nil && info.Size < worthMapping {
			data = allocate(int(info.Size))
			if n, err := unix.Pread(fd, data, 0); err == nil && n == len(data) {
				return data, false, unix.Close(fd)
			}
		}
		if data, err := unix.Mmap(fd, 0, int(info.Size), unix.PROT_READ, unix.MAP_PRIVATE); err == nil {
			return data, true, unix.Close(fd)
		}
	}
	f := os.NewFile(uintptr(fd), path)
	defer f.Close()
	data, err = io.ReadAll(io.LimitReader(f, maxStream+1))
	if len(data) > maxStream {
		return nil, false, unix.EFBIG
	}
	return data, false, err
}

const worthMapping = 32 << 10

// maxStream is the most that is read from a pipe or device.
const maxStream = 256 << 20

// Unmap releases what [Read] mapped.
func Unmap(data []byte) { _ = unix.Munmap(data) } // it fails only for what was not mapped

// Release lets the system take back the pages of what [Read] mapped.
func Release(data []byte) { _ = unix.Madvise(data, unix.MADV_DONTNEED) } // it is only advice
