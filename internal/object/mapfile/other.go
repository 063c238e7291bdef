//go:build !unix

package mapfile

import "os"

// Read returns the contents of a file, which here is never mapped.
func Read(path string, _ func(size int) []byte) (data []byte, mapped bool, err error) {
	data, err = os.ReadFile(path)
	return data, false, err
}

// Unmap releases what [Read] mapped.
func Unmap([]byte) {}

// Release does nothing.
func Release([]byte) {}
