// Programs that LLVM's optimiser would rewrite before ours could go wrong.

package conformance

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func runsUnoptimised(t *testing.T, source string) {
	onEachWorkbench(t, func(b workbench) {
		b.drive("--runtime -O2 -Xclang -disable-llvm-passes", b.write("p.c", source))
		assert.Zero(b, b.cpu.Run(b, b.program()).Status)
	})
}

// What has not changed since setjmp is there after longjmp, even if it is a copy of what has changed.
func TestLongjmpFindsVariables(t *testing.T) {
	runsUnoptimised(t, `#include <setjmp.h>

		static jmp_buf back;
		static volatile int one = 1;

		__attribute__((noinline)) static void leave_at(int i, int last) {
			if (i == last)
				longjmp(back, 1);
		}

		// There are more of these than any CPU has registers that a call keeps.
		#define EACH(f) f(a) f(b) f(c) f(d) f(e) f(g) f(h) f(j) f(k) f(l) f(m) f(n) f(o) f(p) f(q) f(r) f(s) f(t) f(u) f(v)
		#define DECLARE(x) int kept_##x = 0;
		#define READ(x) int x = one * i;
		#define KEEP(x) kept_##x = x;
		#define SUM(x) +kept_##x

		__attribute__((noinline)) static int copies(void) {
			EACH(DECLARE)
			for (int i = 1;; i++) {
				EACH(READ)
				if (i == one) {
					EACH(KEEP)
					if (setjmp(back))
						return 0 EACH(SUM);
				}
				leave_at(i, 3);
			}
		}

		__attribute__((noinline)) static int two_jumps(void) {
			static jmp_buf again;
			static int i;
			EACH(DECLARE)
			setjmp(again);
			i++;
			EACH(READ)
			leave_at(i, 2);
			EACH(KEEP)
			if (setjmp(back))
				return 0 EACH(SUM);
			longjmp(again, 1);
		}

		int main(void) { return (copies() != 20) + 2 * (two_jumps() != 20); }`)
}

func TestAddressWrapsBeforeItsCounter(t *testing.T) {
	runsUnoptimised(t, `typedef __UINTPTR_TYPE__ word;
		#define QUARTER ((word)1 << (8 * sizeof(word) - 2))
		int five = 5;
		__attribute__((noinline)) int sum(word base, word end) {
			int total = 0;
			for (word i = 0; i != end; i += QUARTER)
				total += *(int *)(base + 12 * i);
			return total;
		}
		int main(void) { return sum((word)&five, 3 * QUARTER) != 15; }`)
}

func TestLongjmpFindsMemoryFromAlloca(t *testing.T) {
	runsUnoptimised(t, `#include <setjmp.h>
		static jmp_buf back;
		int main(void) {
			int *p = __builtin_alloca(sizeof *p);
			*p = 1;
			if (setjmp(back))
				return *p != 2;
			*p = 2;
			longjmp(back, 1);
		}`)
}
