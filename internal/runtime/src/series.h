/* Power series whose first terms are summed in pairs of doubles. */
#ifndef SERIES_H
#define SERIES_H

#include "pair.h"

struct series {
	int rough_terms;
	struct pair precise[4];
	double rough[12];
};

/* atanh(s) / s, in powers of s^2. */
extern const struct series __cmodel_atanh_series;

void __cmodel_sum_series(struct pair *sum, const struct series *, const struct pair *x);

#endif
