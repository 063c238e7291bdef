package target

import "fmt"

// Reservable returns the registers that a program may keep from the compiler for a target, as with -ffixed-.
// The others carry arguments, results or the frame, or are never allocated.
func Reservable(target string) (names []string) {
	add := func(bank string, first, last int) {
		for n := first; n <= last; n++ {
			names = append(names, fmt.Sprint(bank, n))
		}
	}
	switch target {
	case "aarch64":
		add("x", 9, 15)
		add("x", 18, 18)
		add("x", 20, 28)
	case "powerpc":
		add("r", 14, 29)
	case "m68k":
		add("a", 2, 5)
		add("d", 2, 7)
	case "mips", "mipsel":
		add("s", 0, 7)
	}
	return names
}
