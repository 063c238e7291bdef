// Libraries from Debian, each with a driver of ours that gives it a short, fixed job.

package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// A Library says how to build one as a workload.
type Library struct {
	Name string

	folder    string // Among the unpacked packages, unless it is absolute.
	extension string // Of the units.
	// A unit lists the files that are compiled as one.
	units    []string
	includes string
	flags    string
}

// Libraries cover compression, hashing, parsing, numeric loops, images and C++.
var Libraries = []Library{
	{Name: "lz4", folder: "lz4/lib", extension: ".c", units: []string{"lz4.c", "lz4hc.c"}},
	{
		Name: "zstd", folder: "libzstd/lib", extension: ".c",
		units: []string{
			`common/debug.c common/entropy_common.c common/error_private.c common/fse_decompress.c common/zstd_common.c
			common/xxhash.c decompress/huf_decompress.c decompress/zstd_ddict.c decompress/zstd_decompress.c
			decompress/zstd_decompress_block.c`,
			`compress/fse_compress.c compress/hist.c compress/huf_compress.c compress/zstd_compress_literals.c
			compress/zstd_compress_sequences.c compress/zstd_compress_superblock.c compress/zstd_compress.c
			compress/zstd_double_fast.c compress/zstd_fast.c compress/zstd_lazy.c compress/zstd_ldm.c
			compress/zstd_opt.c`,
		},
		flags: "-DZSTD_DISABLE_ASM -DDYNAMIC_BMI2=0 -DZSTD_NO_INTRINSICS -DZSTD_TRACE=0",
	},
	{Name: "xxhash", folder: "xxhash", extension: ".c", units: []string{"xxhash.c"}, flags: "-DXXH_VECTOR=XXH_SCALAR"},
	{
		Name: "sodium", folder: "libsodium/src/libsodium", extension: ".c",
		units: []string{
			"crypto_hash/sha256/cp/hash_sha256_cp.c", "crypto_hash/sha512/cp/hash_sha512_cp.c",
			"crypto_shorthash/siphash24/ref/shorthash_siphash24_ref.c", "crypto_core/salsa/ref/core_salsa_ref.c",
			"crypto_core/ed25519/ref10/ed25519_ref10.c",
		},
		includes: "include/sodium", flags: "-DCONFIGURED",
	},
	{Name: "cjson", folder: "cjson", extension: ".c", units: []string{"cJSON.c"}},
	{
		Name: "yaml", folder: "libyaml/src", extension: ".c",
		units: []string{"api.c", "reader.c", "scanner.c", "parser.c", "writer.c", "emitter.c"}, includes: "../include",
		flags: `-DYAML_VERSION_STRING="0" -DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=0 -DYAML_VERSION_PATCH=0`,
	},
	{
		Name: "minpack", folder: "minpack", extension: fixedFortranExtension,
		units: []string{`dogleg.f dpmpar.f enorm.f fdjac1.f fdjac2.f hybrd.f hybrd1.f lmdif.f lmdif1.f lmpar.f qform.f
			qrfac.f qrsolv.f r1mpyq.f r1updt.f`},
	},
	{
		Name: "stb", folder: "/usr/include/stb", extension: ".c",
		units: []string{"stb_image.h", "stb_image_write.h stb_image_resize.h"},
		flags: "-DSTBI_NO_SIMD -DNDEBUG -ffp-contract=off",
	},
	{Name: "tinyxml2", folder: "tinyxml2", extension: ".cpp", units: []string{"tinyxml2.cpp"}},
	{
		Name: "double-conversion", folder: "double-conversion", extension: ".cpp",
		units: []string{
			"double-conversion/bignum.cc double-conversion/bignum-dtoa.cc double-conversion/cached-powers.cc",
			"double-conversion/fast-dtoa.cc double-conversion/fixed-dtoa.cc double-conversion/double-to-string.cc",
			"double-conversion/strtod.cc double-conversion/string-to-double.cc",
		},
		flags: "-DNDEBUG",
	},
}

// implementations make the headers of stb define their functions.
const implementations = `#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
`

// BuildsFor reports whether there are compilers and libraries for its language.
func (l Library) BuildsFor(cpu *judge.CPU) bool {
	return cpu.Glibc && (l.extension == ".c" || cpu == judge.X86 || cpu == judge.AArch64)
}

// Load returns the library with its driver, which is the last unit.
func (l Library) Load(rounds int) (Workload, error) {
	dir, err := l.dir()
	if err != nil {
		return Workload{}, err
	}
	flags := append(strings.Fields(l.flags), "-I"+dir, "-I"+filepath.Join(dir, l.includes))
	w := Workload{Name: l.Name}
	add := func(name, extension, text string) error {
		path, err := cacheSource(name+extension, text)
		w.Units = append(w.Units, Program{Name: name, Path: path, Flags: flags, FullLibc: true})
		return err
	}
	for i, unit := range l.units {
		if err := add(fmt.Sprint(l.Name, "-", i), l.extension, l.including(unit)); err != nil {
			return w, err
		}
	}
	extension := ".c"
	if l.extension == ".cpp" {
		extension, w.Libraries = l.extension, []string{"-lstdc++"}
	}
	driver := workloadText("libraries/sample.h", 0) + workloadText("libraries/"+l.Name+extension, rounds)
	err = add(l.Name+"-driver", extension, driver)
	return w, err
}

func (l Library) dir() (string, error) {
	if !filepath.IsAbs(l.folder) {
		return Source("packages", l.folder)
	}
	if _, err := os.Stat(l.folder); err != nil {
		return "", &judge.MissingError{Name: l.folder}
	}
	return l.folder, nil
}

// including returns the text of a unit.
func (l Library) including(files string) string {
	var text strings.Builder
	directive := "#include <%s>\n"
	if l.extension == fixedFortranExtension {
		directive = "      include '%s'\n"
	} else if strings.HasSuffix(files, ".h") {
		text.WriteString(implementations)
	}
	for file := range strings.FieldsSeq(files) {
		fmt.Fprintf(&text, directive, file)
	}
	return text.String()
}
