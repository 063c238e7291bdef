package runtime

var powerpcPlatform = Platform{
	Name:       "powerpc",
	Header:     "powerpc.h",
	ClangFlags: []string{"--target=powerpc-linux-gnu", "-msecure-plt"},
}
