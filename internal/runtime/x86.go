package runtime

var x86Platform = Platform{
	Name:          "x86_64",
	Header:        "x86_64.h",
	ClangFlags:    []string{"--target=x86_64-linux-gnu"},
	entry:         "_start",
	glibc:         &glibcPort{"x86_64-linux-gnu", "ld-linux-x86-64.so.2", usualGlibcStart},
	guardInThread: true,
	landingPad:    "endbr64",
	routines:      "x86_64.s",
}
