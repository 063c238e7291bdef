/* Products of pairs of doubles near the end of their range. */
#include <float.h>
#include <stdio.h>

int main(void)
{
	volatile long double large = 1e305L, fraction = 0.3L, largest = DBL_MAX;
	printf("%.28Lg %.28Lg %Lg\n", large * fraction, large / 3, largest * fraction);
}
