/* Memory in the caller's frame. */
#ifndef _CMODEL_ALLOCA_H
#define _CMODEL_ALLOCA_H

#undef alloca
#define alloca(size) __builtin_alloca(size)

#endif
