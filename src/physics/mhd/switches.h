/* Where the field needs dissipation, and where the correction of its tension; for *.lanes.c files.
 * docs/mhd.md has the reasons. */
#ifndef ASPHODEL_PHYSICS_MHD_SWITCHES_H
#define ASPHODEL_PHYSICS_MHD_SWITCHES_H

#include "base/lanes.h"

/* 0 up to `low`, and 1 from `high` on. */
INLINE Lanes ramp(Lanes value, float low, float high)
{
    return lanes_min(lanes_positive_part((value - low) / (high - low)), lanes_all(1));
}

/* The share of the force on the field's false monopoles that stays. It keeps momentum, but would
 * clump the particles where the field's pressure is the higher (Borve, Omang & Trulsen 2001). It is
 * 0 up to a plasma beta of 2, and 1 from 10 on.
 *
 * `monopoles` is h |div B| / |B|, as the tension has it. It is large where the neighbors lie to one
 * side, as at a free surface. There half of the force stays, which is what keeps the field's
 * pressure from driving gas out along its lines. */
INLINE Lanes conserving_share(Lanes gas_share, Lanes monopoles)
{
    Lanes beta = gas_share / lanes_max(1 - gas_share, lanes_all(0.01F));
    return lanes_max(ramp(beta, 2, 10), ramp(monopoles, 0.2F, 0.4F) / 2);
}

/* The weighted sums over the neighbors of 1, B_ij and B_ij^2. */
typedef struct {
    Lanes weight;
    Vector net;
    Lanes squared;
} Differences;

/* From 0 where the differences on opposite sides cancel, as in a linear field, to 1 where they add
 * up, as at a kink and in noise. */
INLINE Lanes roughness_of(const Differences *sums)
{
    Lanes share = ratio_or_zero(vector_dot(sums->net, sums->net), sums->weight * sums->squared);
    return lanes_min(lanes_sqrt(share), lanes_all(1));
}

/* Three speeds, of which only a thin shock makes all large. */
typedef struct {
    Lanes compression; /* h d ln(rho)/dt */
    Lanes impact;      /* the mean approach that the scheme takes for a shock */
    Lanes monopoles;   /* the fast speed times h |div B| / |B|, as the tension has it */
} ShockSigns;

/* The correction of the tension is not conservative, and would give a thin shock in a strong field
 * a wrong jump. The error falls with the square of the width, so this speed widens the shock. */
INLINE Lanes widening_speed(const ShockSigns *signs, Lanes gas_share, Lanes fast_speed)
{
    const float gain = 30, impact_gain = 90;
    Lanes speed = lanes_min(gain * lanes_min(signs->compression, signs->monopoles),
                            impact_gain * signs->impact);
    return lanes_min(speed * ((1 - gas_share) * (1 - gas_share)), fast_speed);
}

#endif
