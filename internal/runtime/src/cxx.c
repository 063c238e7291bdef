/* The part of the C++ library that code needs if it never throws. */
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define UNREACHED(name) void name(void) { abort(); }
UNREACHED(__gxx_personality_v0)
UNREACHED(__cxa_begin_catch)
UNREACHED(__cxa_end_catch)
UNREACHED(__cxa_get_exception_ptr)
UNREACHED(__cxa_call_unexpected)
UNREACHED(__cxa_call_terminate)
UNREACHED(__cxa_guard_abort)

typedef void handler(void);

/* A handler, and the functions of std that get and set it. */
#define HANDLER(variable, get, set) \
	static handler *variable; \
	handler *get(void) { return variable; } \
	handler *set(handler *next) \
	{ \
		handler *old = variable; \
		variable = next; \
		return old; \
	}
HANDLER(on_terminate, _ZSt13get_terminatev, _ZSt13set_terminatePFvvE)
HANDLER(on_lack, _ZSt15get_new_handlerv, _ZSt15set_new_handlerPFvvE)

_Noreturn void _ZSt9terminatev(void)
{
	if (on_terminate)
		on_terminate();
	abort();
}

/* These would throw, and nothing can catch. */
#define TERMINATES(name) void name(void) { _ZSt9terminatev(); }
TERMINATES(__cxa_rethrow)
TERMINATES(__cxa_bad_cast)
TERMINATES(__cxa_bad_typeid)
TERMINATES(__cxa_throw_bad_array_new_length)

const char _ZSt7nothrow = 0;

/* Set while the operators for std::nothrow call the others, which the program may have replaced. */
static bool may_fail;

static void *allocate(size_t size, size_t align)
{
	bool must_succeed = !may_fail;
	may_fail = false;
	for (size += !size;; on_lack()) {
		void *object = align ? aligned_alloc(align, size) : malloc(size);
		if (!object && !on_lack && must_succeed)
			_ZSt9terminatev();
		if (object || !on_lack)
			return object;
	}
}

/* The other operators must call the program's own version of these. */
#define REPLACEABLE __attribute__((weak, noinline))

#define NOTHROW(name, parameters, call) \
	void *name##RKSt9nothrow_t parameters \
	{ \
		may_fail = true; \
		void *object = call; \
		may_fail = false; \
		return object; \
	}

/* The operators new and delete, whose names spell size_t as j or m. */
#define OPERATORS(size) \
	REPLACEABLE void *_Znw##size(size_t n) { return allocate(n, 0); } \
	REPLACEABLE void *_Znw##size##St11align_val_t(size_t n, size_t align) { return allocate(n, align); } \
	REPLACEABLE void *_Zna##size(size_t n) { return _Znw##size(n); } \
	REPLACEABLE void *_Zna##size##St11align_val_t(size_t n, size_t align) \
	{ \
		return _Znw##size##St11align_val_t(n, align); \
	} \
	BUILT_ON(_Znw##size, _ZdlPv, size) \
	BUILT_ON(_Zna##size, _ZdaPv, size)
#define BUILT_ON(new, delete, size) \
	NOTHROW(new, (size_t n, void *tag), new(n)) \
	NOTHROW(new##St11align_val_t, (size_t n, size_t align, void *tag), new##St11align_val_t(n, align)) \
	void delete##size(void *object, size_t n) { delete(object); } \
	void delete##size##St11align_val_t(void *object, size_t n, size_t align) { delete##St11align_val_t(object, align); }
#define DELETE(name, plain, aligned) \
	REPLACEABLE void name(void *object) { plain; } \
	REPLACEABLE void name##St11align_val_t(void *object, size_t align) { aligned; } \
	void name##RKSt9nothrow_t(void *object, void *tag) { name(object); } \
	void name##St11align_val_tRKSt9nothrow_t(void *object, size_t align, void *tag) \
	{ \
		name##St11align_val_t(object, align); \
	}
DELETE(_ZdlPv, free(object), free(object))
DELETE(_ZdaPv, _ZdlPv(object), _ZdlPvSt11align_val_t(object, align))
OPERATORS(j)
OPERATORS(m)

/* Every description of a type points into one of these tables. Only catching would read them. */
#define KIND(name) const void *const _ZTVN10__cxxabiv1##name##_type_infoE[2] = {0};
KIND(17__class)
KIND(20__si_class)
KIND(21__vmi_class)
KIND(23__fundamental)
KIND(19__pointer)
KIND(16__enum)
KIND(17__array)
KIND(20__function)
KIND(29__pointer_to_member)

struct type {
	const void *kind;
	const char *name;
};

struct pointer_type {
	struct type type;
	unsigned qualifiers;
	const struct type *pointee;
};

#define DESCRIBE(kind, name) {_ZTVN10__cxxabiv1##kind##_type_infoE + 2, #name}
#define FUNDAMENTAL(code) \
	const struct type _ZTI##code = DESCRIBE(23__fundamental, code); \
	const struct pointer_type _ZTIP##code = {DESCRIBE(19__pointer, P##code), 0, &_ZTI##code}; \
	const struct pointer_type _ZTIPK##code = {DESCRIBE(19__pointer, PK##code), 1, &_ZTI##code};
FUNDAMENTAL(v) FUNDAMENTAL(b) FUNDAMENTAL(c) FUNDAMENTAL(a) FUNDAMENTAL(h) FUNDAMENTAL(w) FUNDAMENTAL(s) FUNDAMENTAL(t)
FUNDAMENTAL(i) FUNDAMENTAL(j) FUNDAMENTAL(l) FUNDAMENTAL(m) FUNDAMENTAL(x) FUNDAMENTAL(y) FUNDAMENTAL(f) FUNDAMENTAL(d)
FUNDAMENTAL(e) FUNDAMENTAL(Dn)

const struct type _ZTISt9exception = DESCRIBE(17__class, St9exception);

/* A class with one public base at its start, and one with any others. */
struct single_type {
	struct type type;
	const struct type *base;
};

struct multiple_type {
	struct type type;
	unsigned flags, count;
	struct base {
		const struct type *type;
		long offset_and_flags;
	} bases[];
};

/* The objects of the wanted type that a search has met. */
struct found {
	const char *object;
	bool is_public, is_ambiguous;
};

struct cast {
	const char *source;
	const struct type *from, *to;
	bool source_is_public;
	/* Those that derive from the source, and all. */
	struct found down, across;
};

static void note(struct found *f, const char *object, bool is_public)
{
	f->is_ambiguous |= f->object && f->object != object;
	f->is_public |= is_public;
	f->object = object;
}

/*
 * Follows each path to a base. Within is the object of the wanted type on the path,
 * and open says that the path is public from there.
 */
static void search(struct cast *c, const struct type *t, const char *object, bool is_public, const char *within,
	bool open)
{
	enum { VIRTUAL = 1, PUBLIC = 2, OFFSET_SHIFT = 8 };
	if (t == c->to) {
		note(&c->across, object, is_public);
		within = object;
		open = true;
	}
	if (t == c->from && object == c->source) {
		c->source_is_public |= is_public;
		if (within)
			note(&c->down, within, open);
	}
	if (t->kind == _ZTVN10__cxxabiv120__si_class_type_infoE + 2)
		search(c, ((const struct single_type *)t)->base, object, is_public, within, open);
	if (t->kind != _ZTVN10__cxxabiv121__vmi_class_type_infoE + 2)
		return;
	const struct multiple_type *m = (const struct multiple_type *)t;
	for (const struct base *b = m->bases; b != m->bases + m->count; b++) {
		ptrdiff_t offset = b->offset_and_flags >> OFFSET_SHIFT;
		if (b->offset_and_flags & VIRTUAL)
			offset = *(const ptrdiff_t *)(*(const char *const *)object + offset);
		bool shown = b->offset_and_flags & PUBLIC;
		search(c, b->type, object + offset, is_public && shown, within, open && shown);
	}
}

const void *__dynamic_cast(const void *source, const struct type *from, const struct type *to, ptrdiff_t hint)
{
	const ptrdiff_t *table = *(const ptrdiff_t *const *)source;
	struct cast c = {source, from, to};
	search(&c, (const struct type *)table[-1], c.source + table[-2], true, NULL, false);
	if (c.down.is_public && !c.down.is_ambiguous)
		return c.down.object;
	return c.source_is_public && c.across.is_public && !c.across.is_ambiguous ? c.across.object : NULL;
}
