/* Solid harmonics, scaled as in Dehnen (2014), so that 1 / |x - y| is the sum over all n and m of
 * conj(regular(y)) irregular(x). For *.lanes.c files; all loops unroll. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_HARMONICS_H
#define ASPHODEL_PHYSICS_GRAVITY_HARMONICS_H

#include "base/lanes.h"

/* With 5, fewer nodes are left to the targets, but the whole is slower. */
enum { HIGHEST_DEGREE = 4, HARMONICS = (HIGHEST_DEGREE + 1) * (HIGHEST_DEGREE + 1) };

typedef struct {
    Lanes re, im;
} Complex;

/* Degree n starts at n^2, with the real term m = 0. Both parts of each m > 0 follow. */
typedef struct {
    Lanes terms[HARMONICS];
} Harmonics;

INLINE int real_part_at(int n, int m)
{
    return n * n + MAX(2 * m - 1, 0);
}

/* For -n <= m <= n. */
INLINE Complex harmonic(const Harmonics *set, int n, int m)
{
    const Lanes *parts = set->terms + real_part_at(n, MAX(m, -m));
    if (m >= 0)
        return (Complex){parts[0], m > 0 ? parts[1] : lanes_all(0)};
    return m % 2 ? (Complex){-parts[0], parts[1]} : (Complex){parts[0], -parts[1]};
}

INLINE void set_harmonic(Harmonics *set, int n, int m, Complex value)
{
    set->terms[real_part_at(n, m)] = value.re;
    if (m > 0)
        set->terms[real_part_at(n, m) + 1] = value.im;
}

/* Either kind follows from its first term by recurrences of one shape. The irregular ones take the
 * inverse of their point in the unit sphere. */
INLINE void find_harmonics(Harmonics *set, bool regular, Lanes first, Vector at, Lanes squared)
{
    set->terms[0] = first;
#pragma GCC unroll 8
    for (int n = 1; n <= HIGHEST_DEGREE; n++) {
#pragma GCC unroll 8
        for (int m = 0; m < n; m++) {
            const float over = regular ? 1 / (float)(n * n - m * m) : 1;
            const float back = regular ? over : (float)((n - 1) * (n - 1) - m * m);
            const Lanes up = (float)(2 * n - 1) * over * at.z, down = -back * squared;
            const Complex below = harmonic(set, n - 1, m);
            Complex term = {up * below.re, up * below.im};
            if (m < n - 1)
                term = (Complex){lanes_fma(down, harmonic(set, n - 2, m).re, term.re),
                                 lanes_fma(down, harmonic(set, n - 2, m).im, term.im)};
            set_harmonic(set, n, m, term);
        }
        const float factor = regular ? 1 / (float)(2 * n) : (float)(2 * n - 1);
        const Lanes x = factor * at.x, y = factor * at.y;
        const Complex corner = harmonic(set, n - 1, n - 1);
        set_harmonic(set, n, n,
                     n == 1 ? (Complex){x * first, y * first}
                            : (Complex){lanes_fma(-y, corner.im, x * corner.re),
                                        lanes_fma(y, corner.re, x * corner.im)});
    }
}

/* Adds the sum over l of conj(inner[k, l]) outer[n + k, m + l]. That is degree k's share of the
 * term [n, m] of `outer` at another place, or spread over a body. */
INLINE Complex add_shifted(Complex sum, const Harmonics *inner, int k, const Harmonics *outer,
                           int n, int m)
{
    const Lanes axial = harmonic(inner, k, 0).re;
    sum.re = lanes_fma(axial, harmonic(outer, n + k, m).re, sum.re);
    sum.im = lanes_fma(axial, harmonic(outer, n + k, m).im, sum.im);
#pragma GCC unroll 8
    for (int l = 1; l <= k; l++) {
        const Complex a = harmonic(inner, k, l), b = harmonic(outer, n + k, m + l);
        Complex c = harmonic(outer, n + k, m - l);
        c = l % 2 ? (Complex){-c.re, -c.im} : c;
        sum.re = lanes_fma(a.re, b.re + c.re, lanes_fma(a.im, b.im - c.im, sum.re));
        sum.im = lanes_fma(a.re, b.im + c.im, lanes_fma(a.im, c.re - b.re, sum.im));
    }
    return sum;
}

#endif
