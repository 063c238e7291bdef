package obj

import "golang.org/x/sys/unix"

// These are only advice, which an old kernel refuses.

func preferHugePages(b []byte) { _ = unix.Madvise(b, unix.MADV_HUGEPAGE) }

func populate(b []byte) { _ = unix.Madvise(b, unix.MADV_POPULATE_WRITE) }
