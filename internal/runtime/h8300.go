package runtime

var h8300Platform = Platform{
	Name:   "h8300",
	Header: "h8300.h",
	ClangFlags: []string{
		"--target=sparc-cmodel-elf", "-funsigned-char", "-fshort-wchar", "-fpack-struct=4", "-Xclang", "-mlong-double-64",
	},
	entry:       "start",
	bare:        true,
	routines:    "h8300.s",
	newlibFlags: true,
}
