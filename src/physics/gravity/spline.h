/* The potential of a cubic spline of mass (Monaghan & Lattanzio 1985); for *.lanes.c files. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_SPLINE_H
#define ASPHODEL_PHYSICS_GRAVITY_SPLINE_H

#include "base/lanes.h"

/* g[n] is (-1/u d/du)^n of the depth of a unit mass. Lengths are in units of the distance or the
 * softening, whichever is larger, which keeps every power within the range of a float. */
typedef struct {
    Lanes g[4];
} Radial;

INLINE Radial newton_radial(void)
{
    return (Radial){{lanes_all(1), lanes_all(1), lanes_all(3), lanes_all(15)}};
}

/* By Horner's rule; the constant term comes first. */
INLINE Lanes polynomial_at(Lanes x, const float *terms, int count)
{
    Lanes sum = lanes_all(terms[count - 1]);
#pragma GCC unroll 8
    for (int k = count - 2; k >= 0; k--)
        sum = lanes_fma(sum, x, lanes_all(terms[k]));
    return sum;
}

#define POLYNOMIAL(x, ...)                                                                         \
    polynomial_at(x, (const float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}) / sizeof(float))

/* At u softening radii, in the `softened` lanes. `w` is 1 / u, kept finite. */
INLINE Radial spline_radial(Mask softened, Lanes u, Lanes w)
{
    Lanes u2 = u * u, w2 = w * w, w3 = w2 * w;
    const Lanes inner[] = {
        lanes_fma(u2, lanes_fma(u2, POLYNOMIAL(u, 48.0F / 5, -32.0F / 5), lanes_all(-16.0F / 3)),
                  lanes_all(14.0F / 5)),
        lanes_fma(u2, POLYNOMIAL(u, -192.0F / 5, 32), lanes_all(32.0F / 3)),
        POLYNOMIAL(u, 384.0F / 5, -96), 96 * w};
    const Lanes outer[] = {
        lanes_fma(u2, POLYNOMIAL(u, -32.0F / 3, 16, -48.0F / 5, 32.0F / 15),
                  POLYNOMIAL(w, 16.0F / 5, -1.0F / 15)),
        lanes_fma(w3, lanes_all(-1.0F / 15), POLYNOMIAL(u, 64.0F / 3, -48, 192.0F / 5, -32.0F / 3)),
        48 * w - 384.0F / 5 + 32 * u - 0.2F * w3 * w2, w3 * (48 - w2 * w2) - 32 * w};
    Mask is_inner = lanes_less(u, lanes_all(0.5F));
    Radial radial = newton_radial();
#pragma GCC unroll 4
    for (int n = 0; n < 4; n++)
        radial.g[n] =
            lanes_select(softened, lanes_select(is_inner, inner[n], outer[n]), radial.g[n]);
    return radial;
}

#endif
