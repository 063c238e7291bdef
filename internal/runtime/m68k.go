package runtime

var m68kPlatform = Platform{
	Name:       "m68k",
	Header:     "m68k.h",
	ClangFlags: []string{"--target=m68k-linux-gnu", "-m68000"},
}
