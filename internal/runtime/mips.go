package runtime

var mipsPlatform, mipselPlatform = mipsNamed("mips"), mipsNamed("mipsel")

func mipsNamed(name string) Platform {
	return Platform{
		Name:       name,
		Header:     "mips.h",
		ClangFlags: []string{"--target=" + name + "-linux-gnu", "-march=mips1", "-mno-abicalls"},
	}
}
