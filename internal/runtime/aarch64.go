package runtime

var aarch64Platform = Platform{
	Name:       "aarch64",
	Header:     "aarch64.h",
	ClangFlags: []string{"--target=aarch64-linux-gnu"},
}
