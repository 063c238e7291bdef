/* printf's floating-point conversions. Every digit is exact, and ties round to even. */
#include "decimal.h"
#include "format.h"

enum { USUAL_PRECISION = 6 };

/* Keeps the first count digits in the given base. */
static NOINLINE void round_to(struct decimal *d, int count, int base)
{
	if (count >= d->count)
		return;
	int first_dropped = decimal_digit(d, count);
	bool above_tie = d->count > count + 1 || decimal_digit(d, count - 1) % 2 != 0;
	d->count = MAX(count, 0);
	if (2 * first_dropped + above_tie > base) {
		while (d->count > 0 && d->digits[d->count - 1] == base - 1)
			d->count--;
		if (d->count == 0) {
			d->digits[d->count++] = 0;
			d->point++;
		}
		d->digits[d->count - 1]++;
	}
	decimal_trim(d);
}

static NOINLINE void set_digits(struct decimal *d, widest value, int base)
{
	u8 *end = d->digits + DECIMAL_CAPACITY;
	d->count = 0;
	for (u8 *digit = __cmodel_digits(end, value, base); digit < end; digit++)
		d->digits[d->count++] = *digit;
	d->point = MAX(d->count, 1);
	decimal_trim(d);
}

/* Prints d with the point after that many digits, and with an exponent if it has a letter. */
static void print_digits(struct printer *p, int sign, const struct decimal *d, int point, int letter, int exponent)
{
	u8 buffer[8], *end = buffer + sizeof buffer, *digit = end;
	if (letter) {
		digit = __cmodel_digits(end, exponent < 0 ? -exponent : exponent, 10);
		while (end - digit < (letter == 'e' ? 2 : 1))
			*--digit = 0;
		*--digit = exponent < 0 ? '-' : '+';
		*--digit = letter;
	}
	int whole = MAX(point, 1);
	bool dot = p->precision > 0 || p->flags & ALTERNATE;
	__cmodel_open_field(p, sign, letter == 'p' ? "0x" : "", whole + dot + p->precision + (end - digit));
	for (int i = -whole; i < p->precision; i++) {
		__cmodel_print_cased(p, decimal_digit(d, point + i));
		if (i == -1 && dot)
			__cmodel_print(p, '.');
	}
	while (digit < end)
		__cmodel_print_cased(p, *digit++);
}

/* Sets the digits of %a, which start with 1, and returns the exponent. */
static int prepare_hexadecimal(struct printer *p, struct decimal *d, struct number *n)
{
	enum { LEADING_BIT = BITS(widest) - 4 };
	int exponent = 0;
	if (n->significand != 0)
		for (exponent = n->exponent + LEADING_BIT; n->significand >> LEADING_BIT == 0; exponent--)
			n->significand <<= 1;
	set_digits(d, n->significand, 16);
	if (p->precision < 0)
		p->precision = MAX(d->count - 1, 0);
	round_to(d, 1 + p->precision, 16);
	return exponent;
}

/* Rounds for %e, %f or %g, and returns whether the exponent is to be shown. */
static bool prepare_decimal(struct printer *p, struct decimal *d, const struct number *n)
{
	set_digits(d, n->significand, 10);
	if (d->count > 0)
		__cmodel_decimal_scale(d, n->exponent);
	if (p->precision < 0)
		p->precision = USUAL_PRECISION;
	if (p->conversion != 'g') {
		round_to(d, (p->conversion == 'e' ? 1 : d->point) + p->precision, 10);
		return p->conversion == 'e';
	}
	int significant = MAX(p->precision, 1);
	round_to(d, significant, 10);
	bool scientific = d->point - 1 < -4 || d->point - 1 >= significant;
	int shown = p->flags & ALTERNATE ? significant : d->count;
	p->precision = MAX(shown - (scientific ? 1 : d->point), 0);
	return scientific;
}

void __cmodel_print_float(struct printer *p, struct number *n)
{
	int sign = sign_for(p, n->negative);
	struct decimal d;
	if (n->kind != FINITE) {
		const char *name = n->kind == INFINITE ? "inf" : "nan";
		p->flags &= ~ZEROS;
		__cmodel_open_field(p, sign, "", sizeof "inf" - 1);
		while (*name)
			__cmodel_print_cased(p, *name++);
	} else if (p->conversion == 'a') {
		int exponent = prepare_hexadecimal(p, &d, n);
		print_digits(p, sign, &d, 1, 'p', exponent);
	} else if (prepare_decimal(p, &d, n)) {
		print_digits(p, sign, &d, 1, 'e', d.point - 1);
	} else {
		print_digits(p, sign, &d, d.point, 0, 0);
	}
	__cmodel_close_field(p);
}
