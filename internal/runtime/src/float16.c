/* IEEE binary16. It is only converted: arithmetic on it is done in float. */
#define real float16
#define storage u16
#define word u32
#define FRACTION_BITS 10
#define SUFFIX hf
#include "ieee_format.h"
