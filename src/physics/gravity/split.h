/* How TreePM shares out the force. The mesh gives each particle the field of a cloud whose density
 * is (1 - r^2 / reach^2)^3, and the tree adds the rest. That rest is a polynomial, and unlike that
 * of a Gaussian it ends exactly. For *.lanes.c files. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_SPLIT_H
#define ASPHODEL_PHYSICS_GRAVITY_SPLIT_H

#include "physics/gravity/spline.h"

/* In units of the reach, at a squared distance `s` of at most 1. There it is Newton's exactly. */
INLINE Radial cloud_radial(Lanes s)
{
    return (Radial){
        {POLYNOMIAL(s, 315.0F / 128, -105.0F / 32, 189.0F / 64, -45.0F / 32, 35.0F / 128),
         POLYNOMIAL(s, 105.0F / 16, -189.0F / 16, 135.0F / 16, -35.0F / 16),
         POLYNOMIAL(s, 189.0F / 8, -135.0F / 4, 105.0F / 8),
         POLYNOMIAL(s, 135.0F / 2, -105.0F / 2)}};
}

/* `whole` less the cloud's. `x` is the distance over the reach, but at most 1, and `unit` is the
 * unit of length of `whole` over the larger of those two. */
INLINE Radial short_range(Radial whole, Lanes x, Lanes unit)
{
    const Radial cloud = cloud_radial(x * x);
    const Lanes square = unit * unit;
#pragma GCC unroll 4
    for (int n = 0; n < 4; n++, unit *= square)
        whole.g[n] -= cloud.g[n] * unit;
    return whole;
}

#endif
