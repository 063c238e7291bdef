/* Rounding, roots, powers, logarithms and angles. None of them sets errno. */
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
double exp10(double);
double expm1(double);
double log1p(double);
double cbrt(double);
double sin(double);
double cos(double);
double tan(double);
double asin(double);
double acos(double);
double atan(double);
double sinh(double);
double cosh(double);
double tanh(double);
double atan2(double, double);
double hypot(double, double);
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
float exp10f(float);
float expm1f(float);
float log1pf(float);
float cbrtf(float);
float sinf(float);
float cosf(float);
float tanf(float);
float asinf(float);
float acosf(float);
float atanf(float);
float sinhf(float);
float coshf(float);
float tanhf(float);
float atan2f(float, float);
float hypotf(float, float);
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
