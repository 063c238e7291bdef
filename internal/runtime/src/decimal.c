/* The arithmetic of decimal.h. Halving is multiplying by 5 and moving the point. */
#include "decimal.h"
#include <string.h>

#ifdef ONLY_SHORT_DIVISION
typedef u16 unit;
#else
typedef u32 unit;
#endif

/* The factor must leave room for ten times itself in a unit. */
static void multiply(struct decimal *d, unit factor)
{
	unit carry = 0;
	for (int i = d->count - 1; i >= 0; i--) {
		unit product = d->digits[i] * factor + carry;
		carry = product / 10;
		d->digits[i] = product % 10;
	}
	u8 buffer[10], *end = buffer + sizeof buffer;
	u8 *leading = __cmodel_digits(end, carry, 10);
	int added = end - leading;
	while (d->count + added > DECIMAL_CAPACITY)
		d->inexact |= d->digits[--d->count] != 0;
	memmove(d->digits + added, d->digits, d->count);
	memmove(d->digits, leading, added);
	d->count += added;
	d->point += added;
	decimal_trim(d);
}

void __cmodel_decimal_scale(struct decimal *d, int power)
{
	const unit large_enough = (unit)-1 / 10 / 5;
	while (power != 0) {
		unit factor = 1;
		for (; power > 0 && factor < large_enough; power--)
			factor *= 2;
		for (; power < 0 && factor < large_enough; power++, d->point--)
			factor *= 5;
		multiply(d, factor);
	}
}

/* It divides 16 bits at a time, so that no wide division is linked. */
NOINLINE u8 *__cmodel_digits(u8 *end, widest a, unsigned base)
{
	u16 parts[sizeof a / 2];
	int count = 0;
	for (; a != 0; a >>= 16)
		parts[count++] = a;
	while (count > 0) {
		u32 rest = 0;
		for (int i = count - 1; i >= 0; i--) {
			rest = rest << 16 | parts[i];
			parts[i] = rest / base;
			rest %= base;
		}
		*--end = rest;
		count -= parts[count - 1] == 0;
	}
	return end;
}
