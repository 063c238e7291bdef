/* The sums of series.h. */
#include "series.h"
#include "runtime.h"

const struct series __cmodel_atanh_series = {
	12,
	{{1, 0}, {1. / 3, 0x1.5555555555555p-56}, {1. / 5, -0x1.999999999999ap-57}, {1. / 7, 0x1.2492492492492p-57}},
	{1. / 9, 1. / 11, 1. / 13, 1. / 15, 1. / 17, 1. / 19, 1. / 21, 1. / 23, 1. / 25, 1. / 27, 1. / 29, 1. / 31},
};

void __cmodel_sum_series(struct pair *sum, const struct series *series, const struct pair *x)
{
	*sum = (struct pair){0, 0};
	for (int i = series->rough_terms - 1; i >= 0; i--)
		sum->high = sum->high * x->high + series->rough[i];
	for (int i = COUNT(series->precise) - 1; i >= 0; i--) {
		__cmodel_pair_multiply(sum, x);
		__cmodel_pair_add(sum, &series->precise[i]);
	}
}
