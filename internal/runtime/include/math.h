/* Rounding, roots, powers and logarithms. None of them sets errno. */
#ifndef _CMODEL_MATH_H
#define _CMODEL_MATH_H

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define M_E 2.7182818284590452354
#define M_PI 3.14159265358979323846

#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)

double fabs(double);
double sqrt(double);
double floor(double);
double ceil(double);
double trunc(double);
double round(double);
double roundeven(double);
double rint(double);
double nearbyint(double);
double exp(double);
double exp2(double);
double log(double);
double log2(double);
double log10(double);
double fmod(double, double);
double pow(double, double);
double fmin(double, double);
double fmax(double, double);
double copysign(double, double);
double fma(double, double, double);
double ldexp(double, int);
double scalbn(double, int);
double frexp(double, int *);
double modf(double, double *);
long lround(double);
long long llround(double);
long lrint(double);
long long llrint(double);

float fabsf(float);
float sqrtf(float);
float floorf(float);
float ceilf(float);
float truncf(float);
float roundf(float);
float roundevenf(float);
float rintf(float);
float nearbyintf(float);
float expf(float);
float exp2f(float);
float logf(float);
float log2f(float);
float log10f(float);
float fmodf(float, float);
float powf(float, float);
float fminf(float, float);
float fmaxf(float, float);
float copysignf(float, float);
float fmaf(float, float, float);
float ldexpf(float, int);
float scalbnf(float, int);
float frexpf(float, int *);
float modff(float, float *);
long lroundf(float);
long long llroundf(float);
long lrintf(float);
long long llrintf(float);

#endif
