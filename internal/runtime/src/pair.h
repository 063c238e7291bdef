/* Arithmetic on the unevaluated sum of two doubles, which carries about 106 bits. */
#ifndef PAIR_H
#define PAIR_H

/* high is the sum, rounded to a double. */
struct pair {
	double high, low;
};

/* Each replaces its first operand by the result. */
void __cmodel_pair_add(struct pair *, const struct pair *);
void __cmodel_pair_multiply(struct pair *, const struct pair *);
void __cmodel_pair_divide(struct pair *, const struct pair *);

#endif
