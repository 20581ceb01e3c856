/* Range reduction and Taylor series. Of the C library, only what IEEE 754 defines to the last bit
 * is used: fma, rint, frexp and ldexp. */
#include "base/portable_math.h"

#include <math.h>

#include "base/macros.h"

/* A number held as an unevaluated sum, for about twice the digits. */
typedef struct {
    double high, low;
} Wide;

/* The high part has 32 bits, so that its product with any exponent is exact. */
static const Wide LN2 = {0x1.62e42feep-1, 0x1.a39ef35793c76p-33};
/* Beyond this, exp is zero or infinite. */
static const double EXP_LIMIT = 750;

/* 1 / (k + 2)! */
static const double exp_series[] = {1. / 2,       1. / 6,        1. / 24,        1. / 120,
                                    1. / 720,     1. / 5040,     1. / 40320,     1. / 362880,
                                    1. / 3628800, 1. / 39916800, 1. / 479001600, 1. / 6227020800};
/* 2 / (2k + 3) */
static const double atanh_series[] = {2. / 3,  2. / 5,  2. / 7,  2. / 9,  2. / 11, 2. / 13,
                                      2. / 15, 2. / 17, 2. / 19, 2. / 21, 2. / 23};
/* 1 / (2k + 3)! */
static const double sin_series[] = {
    1. / 6,        1. / 120,        1. / 5040,          1. / 362880,
    1. / 39916800, 1. / 6227020800, 1. / 1307674368000, 1. / 355687428096000};
/* 1 / (2k + 2)! */
static const double cos_series[] = {
    1. / 2,       1. / 24,        1. / 720,         1. / 40320,
    1. / 3628800, 1. / 479001600, 1. / 87178291200, 1. / 20922789888000};
/* 1 / (k! (2k + 1)) */
static const double erf_series[] = {1,           1. / 3,       1. / 10,       1. / 42,
                                    1. / 216,    1. / 1320,    1. / 9360,     1. / 75600,
                                    1. / 685440, 1. / 6894720, 1. / 76204800, 1. / 918086400};
/* exp(-(k + 1)^2 / 4) */
static const double erfc_weights[] = {
    0.7788007830714049,     0.36787944117144233,    0.10539922456186433,   0.01831563888873418,
    0.0019304541362277093,  0.00012340980408667956, 4.785117392129009e-06, 1.1253517471925912e-07,
    1.6052280551856116e-09, 1.3887943864964021e-11, 7.287724095819692e-14, 2.3195228302435696e-16,
    4.4777324417183015e-19};

static double polynomial(const double *coefficients, size_t count, double x)
{
    double sum = 0;
#pragma GCC unroll 16
    for (size_t k = count; k > 0; k--)
        sum = sum * x + coefficients[k - 1];
    return sum;
}
#define SERIES(coefficients, x) polynomial(coefficients, COUNT_OF(coefficients), x)

/* Exact if a is zero or no smaller than b (Dekker 1971). */
static Wide wide_sum(double a, double b)
{
    double high = a + b;
    return (Wide){high, (a - high) + b};
}

static Wide wide_product(double a, double b)
{
    double high = a * b;
    return (Wide){high, fma(a, b, -high)};
}

static double wide_exp(Wide x)
{
    if (isnan(x.high))
        return x.high;
    if (fabs(x.high) > EXP_LIMIT)
        return x.high > 0 ? INFINITY : 0;
    double doublings = rint(x.high * M_LOG2E);
    double r = (x.high - doublings * LN2.high) + (x.low - doublings * LN2.low);
    return ldexp(1 + (r + r * r * SERIES(exp_series, r)), (int)doublings);
}

/* log m = 2 atanh s, with s = (m - 1) / (m + 1) and m between sqrt(1/2) and sqrt(2). */
static Wide wide_log(double x)
{
    if (!(x > 0))
        return (Wide){x == 0 ? -INFINITY : NAN, 0};
    if (isinf(x))
        return (Wide){x, 0};
    int doublings = 0;
    double m = frexp(x, &doublings);
    if (m < M_SQRT1_2) {
        m *= 2;
        doublings--;
    }
    double f = m - 1, s = f / (2 + f), s2 = s * s;
    double s_low = fma(-s, f, f - 2 * s) / (2 + f);
    Wide lead = wide_sum(doublings * LN2.high, 2 * s);
    double tail = s * s2 * SERIES(atanh_series, s2) + 2 * s_low * (1 + s2);
    return wide_sum(lead.high, lead.low + doublings * LN2.low + tail);
}

double portable_exp(double x)
{
    return wide_exp((Wide){x, 0});
}

double portable_log(double x)
{
    return wide_log(x).high;
}

double portable_pow(double base, double exponent)
{
    if (exponent == 0 || base == 1)
        return 1;
    Wide logarithm = wide_log(base);
    Wide product = wide_product(exponent, logarithm.high);
    product.low += exponent * logarithm.low;
    return wide_exp(product);
}

double portable_cbrt(double x)
{
    if (x == 0 || !isfinite(x))
        return x;
    int doublings = 0;
    (void)frexp(x, &doublings);
    double m = ldexp(fabs(x), -3 * (doublings / 3));
    /* Halley's iteration triples the digits; a last Newton step makes perfect cubes exact. */
    double root = 1;
    for (int i = 0; i < 4; i++) {
        double cube = root * root * root;
        root *= (cube + 2 * m) / (2 * cube + m);
    }
    Wide square = wide_product(root, root);
    root -= (fma(square.high, root, -m) + square.low * root) / (3 * square.high);
    return copysign(ldexp(root, doublings / 3), x);
}

/* sin(2 pi (turns + quarters / 4)). Working in turns makes the reduction exact. */
static double shifted_sine(double turns, int quarters)
{
    if (!isfinite(turns))
        return NAN;
    double fraction = turns - rint(turns), nearest = rint(4 * fraction);
    double angle = 2 * M_PI * (fraction - nearest / 4), square = -angle * angle;
    unsigned quadrant = (unsigned)((int)nearest + quarters) % 4;
    double value = quadrant % 2 ? 1 + square * SERIES(cos_series, square)
                                : angle + angle * square * SERIES(sin_series, square);
    return quadrant < 2 ? value : 0 - value; /* never -0 */
}

double portable_sin_turns(double turns)
{
    return shifted_sine(turns, 0);
}

double portable_cos_turns(double turns)
{
    return shifted_sine(turns, 1);
}

/* The trapezoidal rule, with step 1/2, on erfc x = (x / pi) integral of exp(-x^2 - t^2) /
 * (x^2 + t^2) dt, plus the residue of the poles (Matta & Reichel 1971). */
static double erfc_tail(double x)
{
    if (x * x > EXP_LIMIT)
        return 0;
    double sum = 0;
    for (size_t k = COUNT_OF(erfc_weights); k > 0; k--)
        sum += erfc_weights[k - 1] / ((double)(k * k) / 4 + x * x);
    double poles = x < 2 * M_PI ? 2 / (1 - portable_exp(4 * M_PI * x)) : 0;
    return (1 / (2 * x) + x * sum) / M_PI * wide_exp(wide_product(-x, x)) + poles;
}

double portable_erfc(double x)
{
    if (2 * fabs(x) < 1)
        return 1 - M_2_SQRTPI * x * SERIES(erf_series, -x * x);
    return x > 0 ? erfc_tail(x) : 2 - erfc_tail(-x);
}
