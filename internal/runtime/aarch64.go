package runtime

var aarch64Platform = Platform{
	Name:       "aarch64",
	Header:     "aarch64.h",
	ClangFlags: []string{"--target=aarch64-linux-gnu"},
	entry:      "_start",
	glibc:      &glibcPort{"aarch64-linux-gnu", "ld-linux-aarch64.so.1", usualGlibcStart},
	landingPad: "bti c",
	routines:   "aarch64.s",
}
