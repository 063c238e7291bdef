package reader

// This file says what a file is that was given in place of IR text.

import (
	"regexp"
	"strings"
)

// recognize says what a file is, if its first bytes show that it is no IR text.
func recognize(text string) string {
	has := func(magic string) bool { return strings.HasPrefix(text, magic) }
	switch {
	case has("\x7fELF"):
		return "this is an ELF file, not LLVM IR text: give it to the linker"
	case has("!<arch>\n"), has("!<thin>\n"):
		return "this is an archive, not LLVM IR text: give it to the linker"
	case has("\xff\xfe"), has("\xfe\xff"):
		return "this is UTF-16 text: save it as UTF-8"
	case has("\x1f\x8b"), has("\x28\xb5\x2f\xfd"), has("\xfd7zXZ"), has("PK\x03\x04"):
		return "this is a compressed file: unpack it first"
	case strings.Contains(text[:min(len(text), 64)], "\x00"):
		return "this is binary data or UTF-16, not LLVM IR text in UTF-8"
	case !strings.Contains(text, "\n") && strings.Contains(strings.TrimRight(text, "\r"), "\r"):
		return "the lines end in CR alone: save the file with LF or CRLF"
	}
	return ""
}

// guessLanguage gives advice if a file's first line, which is no IR, looks like something else.
func guessLanguage(line string) string {
	for _, guess := range [...]struct{ pattern, advice string }{
		{`^\.[a-z]`, "this looks like assembly, not LLVM IR: give it to an assembler"},
		{
			`^(#|//|/\*|(typedef|static|extern|const|struct|enum|union|int|void|char|long|short|unsigned|float|double|main)\b)`,
			"this looks like C, not LLVM IR: make IR with clang -S -emit-llvm, or use cmodel-cc",
		},
		{`^(?i)(program|subroutine|function|real|integer)\s`, "this looks like Fortran, not LLVM IR: make IR with flang -S -emit-llvm"},
	} {
		if regexp.MustCompile(guess.pattern).MatchString(line) {
			return guess.advice
		}
	}
	return ""
}
