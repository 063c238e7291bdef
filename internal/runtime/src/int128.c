/* 128-bit arithmetic, where C has such a type. */
#include "runtime.h"

#if HAS_INT128
#define uint u128
#define sint i128
#define half u64
#define SUFFIX ti
#include "integer.h"
#endif
