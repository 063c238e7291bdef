package conformance

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

const win64Header = `#define MS __attribute__((ms_abi, noinline))
	struct big { long a, b, c; };
	struct small { short a, b; };
	MS double mixed(int, double, char, float, long, double, float, unsigned char);
	MS struct big pass(struct small, struct big, float);
	MS double total(int, ...);
	MS long busy(int);
	MS long leaf(long, long);
`

const win64Callees = win64Header + `int snprintf(char *, unsigned long, const char *, ...);
	MS double mixed(int a, double b, char c, float d, long e, double f, float g, unsigned char h) {
		return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
	}
	MS struct big pass(struct small s, struct big b, float f) { return (struct big){b.c + s.a, b.b + s.b, b.a + f}; }
	MS double total(int n, ...) {
		__builtin_ms_va_list list;
		__builtin_ms_va_start(list, n);
		double sum = 0;
		while (n--)
			sum = sum * 2 + (n & 1 ? __builtin_va_arg(list, long) : __builtin_va_arg(list, double));
		return sum;
	}
	MS long busy(int n) {
		char text[n];
		__asm__ volatile("xorps %%xmm6, %%xmm6; xorps %%xmm15, %%xmm15" ::: "xmm6", "xmm15");
		return snprintf(text, n, "%d %g", n, 1.5);
	}
	MS long leaf(long a, long b) {
		__asm__ volatile("xor %%esi, %%esi; xor %%edi, %%edi; xorps %%xmm7, %%xmm7" ::: "rsi", "rdi", "xmm7");
		return a - b;
	}`

const win64Caller = win64Header + `volatile long v = 1;
	#define EACH(f) f(a) f(b) f(c) f(d) f(e) f(g) f(h) f(i) f(j) f(k)
	#define TAKE(x) long x = v++; double x##x = v++;
	#define ADD(x) v += x; v += (long)x##x;
	MS long forward(long x) { return leaf(x, 1); }
	int main(void) {
		EACH(TAKE)
		v = busy(40) + forward(5);
		EACH(ADD)
		if (v != 6 + 4 + 210) return 1;
		if (mixed(1, 2, -3, 4, 5, 6, 7, 200) != 1 + 4 - 9 + 16 + 25 + 36 + 49 + 1600) return 2;
		struct big r = pass((struct small){1, 2}, (struct big){10, 20, 30}, 4);
		if (r.a != 31 || r.b != 22 || r.c != 14) return 3;
		MS double (*volatile sum)(int, ...) = total;
		return sum(5, 1.0, 2L, 3.0, 4L, 5.0) == 57 ? 0 : 4;
	}`

// Each side of a call is also compiled by clang, which counts on the registers that the convention keeps.
func TestMicrosoftConvention(t *testing.T) {
	onCPUs(t, func(b workbench) {
		caller, callees := b.write("caller.c", win64Caller), b.write("callees.c", win64Callees)
		for _, source := range []string{caller, callees} {
			judge.Check(b, judge.Do(judge.Cmd([]string{judge.Clang, "-O2", "-c", source, "-o", source + ".o"},
				b.cpu.Clang())))
		}
		for _, flags := range []string{"-O0", "-O2 -mcmodel=large", "-O2 -Xclang -disable-llvm-passes"} {
			for _, pair := range [][]string{{caller + ".o", callees}, {caller, callees + ".o"}} {
				b.drive(flags, pair...)
				assert.Zero(b, b.cpu.Run(b, b.program()).Status, "%s %s", flags, pair)
			}
		}
	}, judge.X86)
}

// The compiler itself brings in the call of fmod, which keeps only the registers of System V.
func TestMicrosoftConventionAroundHelper(t *testing.T) {
	const callee = `__attribute__((ms_abi)) double rest(double x, double y) { return __builtin_fmod(x, y); }`
	const caller = `__attribute__((ms_abi)) double rest(double, double);
		double fmod(double x, double y) {
			__asm__ volatile("xor %%esi, %%esi; xor %%edi, %%edi" ::: "rsi", "rdi");
			return x - y;
		}
		int main(void) {
			long kept = 7;
			__asm__ volatile("" : "+S"(kept));
			double r = rest(5, 3);
			__asm__ volatile("" : "+S"(kept));
			return r != 2 || kept != 7;
		}`
	onCPUs(t, func(b workbench) {
		judge.Check(b, judge.Do(judge.Cmd([]string{judge.Clang, "-O2", "-c", b.write("caller.c", caller),
			"-o", b.path("caller.o")}, b.cpu.Clang())))
		b.drive("-O2 -fno-math-errno", b.path("caller.o"), b.write("callee.c", callee))
		assert.Zero(b, b.cpu.Run(b, b.program()).Status)
	}, judge.X86)
}
