/* Stands in for the C library's header when code is compiled for a card. */
#ifndef ASPHODEL_BACKEND_GPU_LIBC_MATH_H
#define ASPHODEL_BACKEND_GPU_LIBC_MATH_H

#include "backend/gpu/exact_math.h"

#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))

#define M_LOG2E 1.4426950408889634074
#define M_LN2 0.69314718055994530942
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

#define isfinite __builtin_isfinite
#define isinf __builtin_isinf
#define isnan __builtin_isnan
#define signbit __builtin_signbit
#define copysign __builtin_copysign
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#define floor __builtin_floor
#define rint __builtin_rint
#define fma __builtin_fma
#define fmaf __builtin_fmaf
#define fmax __builtin_fmax
#define fmaxf __builtin_fmaxf
#define fmin __builtin_fmin
#define fminf __builtin_fminf
#define sqrt __builtin_sqrt
#define sqrtf __builtin_sqrtf

#define llrint(x) ((long long)rint(x))
#define frexp exact_frexp
#define ldexp exact_ldexp
#define remainder exact_remainder

/* For positive, finite numbers. */
static inline int ilogb(double x)
{
    int exponent;
    exact_frexp(x, &exponent);
    return exponent - 1;
}

#endif
