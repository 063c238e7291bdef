package runtime

var h8300Platform = Platform{
	Name:       "h8300",
	Header:     "h8300.h",
	ClangFlags: []string{"--target=sparc-none-elf", "-funsigned-char", "-fshort-wchar", "-fpack-struct=4", "-Xclang", "-mlong-double-64"},
}
