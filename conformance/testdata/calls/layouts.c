/* Records in the ways that people write them. Each is initialised, so that its bytes show its layout. */
#define ALIGNED(n) __attribute__((aligned(n)))
#define PACKED __attribute__((packed))
#define SHOW(name, type, ...) \
	type show_##name = {__VA_ARGS__}; int show_size_##name[] = {sizeof(type), __alignof__(type)};

enum { NONE, HALF = 16, WHOLE = 32 };
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned long long u64;
typedef int line ALIGNED(16);
typedef struct { short a; } ALIGNED(8) block, *block_pointer, blocks[2];

typedef struct early early;
struct early { int a ALIGNED(8); };
struct late { char a; early b; };
SHOW(late, struct late, 1, {2})
struct wide { char a; u64 b; char c; float d; char e; _Complex float f; };
SHOW(wide, struct wide, 1, 2, 3, 4, 5, 6)
struct own { char a, b ALIGNED(8), c, *d, e ALIGNED(32); };
SHOW(own, struct own, 1, 2, 3, 0, 5)
struct shared { char a; ALIGNED(8) char b, c; };
SHOW(shared, struct shared, 1, 2, 3)
struct computed { char a; char b[3] __attribute__((unused, __aligned__(2 * sizeof(int)))); };
SHOW(computed, struct computed, 1, {2})
struct typed { char a; line b; char c; block_pointer d; blocks e; char f; const block g, *h, i; };
SHOW(typed, struct typed, 1, 2, 3, 0, {{4}, {5}}, 6, {7}, 0, {8})
struct nested { char a; struct { char b; struct own c; } d, e; union { char f; line g; }; char h; };
SHOW(nested, struct nested, 1, {2, {3}}, {4}, {5}, 6)
struct pointers { char a; struct own *b; void (*c)(struct own, line); char d; block (*e)[2]; char f; };
SHOW(pointers, struct pointers, 1, 0, 0, 2, 0, 3)
struct tight { char a; line b; char c ALIGNED(8); short d : 16; } PACKED;
SHOW(tight, struct tight, 1, 2, 3, 4)
struct member_tight { char a; block b PACKED; char c; };
SHOW(member_tight, struct member_tight, 1, {2}, 3)
struct most { char a; char b __attribute__((aligned)); };
SHOW(most, struct most, 1, 2)
struct __attribute__((aligned)) all_most { char a; };
SHOW(all_most, struct all_most, 1)
struct like { char a; char b ALIGNED(__alignof__(u64)); char c ALIGNED(__alignof__(block)); };
SHOW(like, struct like, 1, 2, 3)
struct all_like { char a; } ALIGNED(__alignof__(long long));
SHOW(all_like, struct all_like, 1)
struct of { char a; __typeof__(line) b; };
SHOW(of, struct of, 1, 2)

struct spill { char a; int b : 30; char c; };
SHOW(spill, struct spill, 1, 2, 3)
struct stop { char a; int : 0; char b : 3, : 0, c : 3; };
SHOW(stop, struct stop, 1, 2, 3)
struct named_stop { char a; int : NONE; char b; int : HALF - 13; char c : 2; };
SHOW(named_stop, struct named_stop, 1, 2, 1)
struct even { u8 a, b; unsigned c : 16; u8 d; };
SHOW(even, struct even, 1, 2, 3, 4)
struct odd { u8 a[3]; unsigned c : 16; };
SHOW(odd, struct odd, {1}, 3)
struct named { struct { u8 a; } b[2], c[2]; unsigned d : WHOLE; u8 e; };
SHOW(named, struct named, {{1}}, {{2}}, 3, 4)
struct halves { u16 a : HALF >= 16 ? 16 : 8, b : 7; };
SHOW(halves, struct halves, 1, 2)
union longest { u64 a : 64; char b[9]; };
SHOW(longest, union longest, 1)

#ifdef __m68k__ /* The H8's gcc is too old for these. */
#pragma pack(push, 4)
struct loose { char a; u64 b; char c; line d; char e ALIGNED(16); };
#pragma pack(push, inner, 1)
struct none { char a; line b; short c : 16; };
#pragma pack(pop, inner)
struct again { char a; block b; };
#pragma pack(pop)
struct after { char a; _Alignas(16) char b; char c; _Alignas(double) char d; _Alignas(block) char e; };
SHOW(loose, struct loose, 1, 2, 3, 4, 5)
SHOW(none, struct none, 1, 2, 3)
SHOW(again, struct again, 1, {2})
SHOW(after, struct after, 1, 2, 3, 4, 5)
struct lanes { char a; short b __attribute__((vector_size(8))); };
SHOW(lanes, struct lanes, 1, {2})
#endif

/* A name in a block hides the outer one only there. */
void hide(void)
{
	typedef u64 line;
	struct inner { char a; line b; };
	extern char as_any_other[sizeof(struct inner) < 16 ? 1 : -1];
}
struct outer { char a; line b; };
SHOW(outer, struct outer, 1, 2)
