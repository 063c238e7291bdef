// C++ exceptions: GCC's tests of them, and random programs.

package conformance

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/dev/toolchain"
)

var cxxLibraries = []string{"-lstdc++", "-pthread"}

// throwingVariants are those that link with glibc, and so with an unwinder.
func throwingVariants(tg target) []variant {
	if !tg.cpu.Glibc {
		return nil
	}
	quick := []string{"large", "naive", "unoptimised", "large-gnu"}
	unfit := func(v variant) bool { return v.linker == toolchain.Exe || !full && !slices.Contains(quick, v.name) }
	shared := variant{name: "shared", flags: "-fPIC", linker: cmodelld, shared: true}
	return append(slices.DeleteFunc(slices.Clone(tg.variants), unfit), shared)
}

// everyThrowingVariant adds the 68000 and MIPS, for [setting.withDebiansLibraries].
func everyThrowingVariant(tg target) []variant {
	switch tg.cpu {
	case judge.M68k:
		return []variant{
			{name: "large", flags: "-mcmodel=large -Os", linker: gnu},
			{name: "naive", naive: true, flags: "-mcmodel=large -fPIC", linker: gnu},
		}
	case judge.MIPS:
		return []variant{
			{name: "large", flags: "-mcmodel=large -G0", linker: gnu},
			{name: "naive", naive: true, flags: "-G0 -mcpu=mips32", asFlags: "-march=mips32", linker: gnu},
		}
	}
	return throwingVariants(tg)
}

// withDebiansLibraries moves to a later CPU of the family, if only that has a C++ library.
func (s setting) withDebiansLibraries() setting {
	if !s.cpu.Glibc {
		later := *s.cpu
		later.Glibc, later.GCC, later.Emulator = true, []string{later.Prefix + "gcc", "-static"}, later.Emulator[:1]
		s.cpu, s.inspect = &later, nil
	}
	return s
}

// tryAsText is [setting.try] by way of GNU as.
func (s setting) tryAsText(tools *toolchain.Tools, tr trial, dir string) (outcome, error) {
	modules, err := tr.IR(s.options())
	if err != nil {
		return unlessRejected(err)
	}
	for i, module := range modules {
		text, object := filepath.Join(dir, fmt.Sprint(i, ".s")), filepath.Join(dir, fmt.Sprint(i, ".o"))
		err := judge.Do(tools.Gen(s.cpu, s.recipe().Flags, []string{"-S", "-o", text, module}),
			s.cpu.As(append(strings.Fields(s.asFlags), "-o", object, text)...))
		if err != nil {
			return s.diagnose(err, modules)
		}
		tr.objects = append([]string{object}, tr.objects...)
	}
	tr.Units = nil
	return s.try(tools, tr, dir)
}

// passesWithLLC reports whether a program is one that clang gets right.
func (s setting) passesWithLLC(tr trial, dir string) (bool, error) {
	modules, err := tr.IR(s.options())
	if err != nil {
		return false, err
	}
	program := filepath.Join(dir, "llc")
	err = judge.Do(toolchain.PeerPlan(s.cpu, program, slices.Concat(modules, tr.objects)...)...)
	if _, unbuilt := errors.AsType[*judge.ExitError](err); unbuilt {
		return false, nil
	} else if err != nil {
		return false, err
	}
	o, err := tr.run(s.cpu, program)
	return o.verdict == passed, err
}

// beyondClang are tests that clang rejects or fails for some CPU. A sample leaves them out.
var beyondClang = strings.Fields(`anon1 array2 async-unwind2 delete1 dtor3 ia64-1 init-temp1 o32-fp ref-temp1 ref-temp2
	return1 seh-xmm-unwind sighandle spec5`)

func TestExceptionsOfGCC(t *testing.T) {
	const sample, eligible = 1, 75
	tests, err := corpus.ExceptionTests()
	judge.Check(t, err)
	eachSetting(t, throwingVariants, func(t *testing.T, s setting) {
		tools := tools(t)
		var jobs []job
		for _, w := range tests {
			if slices.Contains(beyondClang, path.Base(w.Name)) && !full && len(only) == 0 {
				continue
			}
			jobs = append(jobs, job{w.Name, func(dir string) (outcome, error) {
				tr := trial{Workload: w, objects: cxxLibraries}
				o, err := s.try(tools, tr, dir)
				if err != nil || o.verdict == passed || o.reason == rejectedByClang {
					return o, err
				}
				switch passes, err := s.passesWithLLC(tr, dir); {
				case err != nil || !passes:
					return outcome{verdict: ineligible, reason: "fails through llc too"}, err
				case o.verdict == ineligible:
					o.verdict = broken
				}
				return o, nil
			}})
		}
		requireEligible(t, sweep(t, choose(t, jobs, sample, 11*s.index)), eligible)
	})
}

// throwerAnswer returns what a program prints when the host's g++ has built it.
func throwerAnswer(w corpus.Workload, dir string) (string, error) {
	name := filepath.Join("answers", w.Name+".txt")
	return corpus.CachedText(name, []string{w.Units[0].Path}, func() (string, error) {
		program := filepath.Join(dir, "answer")
		if err := judge.Do(judge.Cmd([]string{"g++", "-w", "-o", program, w.Units[0].Path})); err != nil {
			return "", err
		}
		return judge.Cmd([]string{program}).Output()
	})
}

func TestRandomExceptions(t *testing.T) {
	const seeds = 20
	eachSetting(t, everyThrowingVariant, func(t *testing.T, s setting) {
		tools := tools(t)
		var jobs []job
		for seed := range uint64(number(t, "CMODEL_SEEDS", seeds)) {
			name := fmt.Sprint("thrower", seed)
			jobs = append(jobs, job{name, func(dir string) (outcome, error) {
				w, err := corpus.CXX(name, randomThrower(seed))
				if err != nil {
					return outcome{}, err
				}
				answer, err := throwerAnswer(w, dir)
				if err != nil {
					return outcome{}, err
				}
				tr := trial{Workload: w, objects: cxxLibraries, answer: &answer}
				if seed%2 == 1 {
					return s.withDebiansLibraries().tryAsText(tools, tr, dir)
				}
				return s.withDebiansLibraries().try(tools, tr, dir)
			}})
		}
		sweep(t, choose(t, jobs, 1, s.index%2))
	})
}

func TestUnusualLandingPads(t *testing.T) {
	module, err := judge.RepoPath("testdata", "exceptions.ll")
	judge.Check(t, err)
	levels := func(tg target) (variants []variant) {
		for _, v := range everyThrowingVariant(tg) {
			if v.name == "large" {
				variants = append(variants, v, variant{name: "O0", flags: v.flags + " -O0", linker: v.linker})
			}
		}
		return variants
	}
	eachSetting(t, levels, func(t *testing.T, s setting) {
		s.flags += " -fPIE"
		tr := trial{objects: append([]string{module}, cxxLibraries...)}
		o, err := s.withDebiansLibraries().try(tools(t), tr, t.TempDir())
		judge.Check(t, err)
		assert.Equal(t, outcome{verdict: passed}, o)
	})
}

func TestExceptionTablesAgreeInTextAndObject(t *testing.T) {
	w, err := corpus.CXX("specified", `void work(int); struct A { ~A(); }; namespace { struct B {}; }
inline void f() throw(int, A) { A a; try { work(1); } catch (B) { work(2); } catch (...) {} work(3); }
void (*keep)() = f;
int main() { A a; for (int i = 0; i < 9; i++) try { work(i); } catch (long) {} }`, "-std=c++14")
	judge.Check(t, err)
	large := func(tg target) []variant {
		i := slices.IndexFunc(tg.variants, func(v variant) bool { return strings.HasPrefix(v.name, "large") })
		return tg.variants[i : i+1]
	}
	eachSetting(t, large, func(t *testing.T, s setting) {
		modules, err := w.IR(s.options())
		judge.Check(t, err)
		o, err := textWithObject(s, modules, t.TempDir())
		judge.Check(t, err)
		assert.Equal(t, outcome{verdict: passed}, o)
	})
}

// Both functions have a cleanup, and what is thrown is described in the other one's data.
const (
	nearThrower = `#include <cstdio>
#include <pthread.h>
#include <stdexcept>
struct Note { const char *text; ~Note() { std::fputs(text, stdout); } };
struct Own : std::runtime_error { Own(); ~Own(); };
void middle(void (*)());
static void *thread(void *) { Note n{"thread "}; middle([] { pthread_exit(nullptr); }); return nullptr; }
int main() {
	try { Note n{"main "}; middle([] { throw 7; }); } catch (Own &e) { std::fputs(e.what(), stdout); }
	pthread_t other;
	pthread_create(&other, nullptr, thread, nullptr);
	pthread_join(other, nullptr);
}`
	farThrower = `#include <cstdio>
#include <stdexcept>
struct Note { const char *text; ~Note() { std::fputs(text, stdout); } };
struct Own : std::runtime_error { Own(); ~Own(); };
Own::Own() : runtime_error("own ") {}
Own::~Own() {}
__attribute__((section(".far"))) void middle(void (*next)()) {
	try { Note n{"middle "}; next(); } catch (int) { throw Own(); }
}`
	thrownText = "middle main own middle thread "
)

func (b workbench) cxx(name, source, flags string) string {
	w, err := corpus.CXX(name, source, "-fPIC")
	judge.Check(b, err)
	modules, err := w.IR(corpus.Options{CPU: b.cpu})
	judge.Check(b, err)
	return b.gen(modules[0], name+".o", "-c -fPIC "+flags)
}

func TestExceptionsCrossLibrariesAndGaps(t *testing.T) {
	for _, cpu := range []*judge.CPU{judge.X86, judge.AArch64, judge.PowerPC} {
		t.Run(cpu.Name, func(t *testing.T) {
			d := newWorkbench(t, cpu).underGCC()
			near, far := d.cxx("near", nearThrower, "-mcmodel=large"), d.cxx("far", farThrower, "-mcmodel=large")
			library := d.path("libfar.so")
			judge.Run(t, slices.Concat(d.command, []string{"-shared", "-o", library, far}, cxxLibraries)...)
			d.prints(thrownText, "-pie", near, library, "-lstdc++")
			d.prints(thrownText, "-static", near, far, "-lstdc++", "-Wl,--gc-sections")
			if cpu == judge.PowerPC {
				return
			}
			for _, section := range []string{".far", ".gcc_except_table", ".data.rel.ro"} {
				moved := "-Wl,-z,norelro,--section-start=" + section + "=0xd0000000"
				d.prints(thrownText, "-pie", near, far, "-lstdc++", moved)
			}
		})
	}
}

func TestFunctionsWithExceptionTablesShrink(t *testing.T) {
	for _, cpu := range []*judge.CPU{judge.X86, judge.AArch64, judge.PowerPC} {
		t.Run(cpu.Name, func(t *testing.T) {
			d := newWorkbench(t, cpu).underGCC()
			near, far := d.cxx("near", nearThrower, "-mcmodel=large"), d.cxx("far", farThrower, "-mcmodel=large")
			d.prints(thrownText, "-pie", near, far, "-lstdc++", "-Wl,--no-relax")
			emitted := d.symbol("main").Size
			d.prints(thrownText, "-pie", near, far, "-lstdc++")
			assert.Less(t, d.symbol("main").Size, emitted*9/10)
		})
	}
}
