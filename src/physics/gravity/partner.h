/* The sources that a target orbits, or that orbit it; for *.lanes.c files.
 *
 * A source is a partner as far as the pair's mutual pull, (m + m') / r^2, makes up the pull that
 * the target feels anyway, its ambient pull. The two stars of a binary are thus full partners
 * whatever their masses, and the chance neighbors in a galaxy are none. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_PARTNER_H
#define ASPHODEL_PHYSICS_GRAVITY_PARTNER_H

#include "physics/gravity/source.h"

/* Between these shares of the ambient pull, a source counts more and more. The Earth and the Moon
 * have nearly the second. */
static const float least_share_of_partner = 0.125F, full_share_of_partner = 0.5F;

/* A node stands for one body if its rms radius is less than this share of its distance. */
static const float widest_partner = 0.125F;

INLINE Lanes partner_mass_of_node(const Source *node, Lanes distance)
{
    Lanes widest = widest_partner * distance;
    return lanes_or_zero(lanes_less(node->trace, node->mass * widest * widest), node->mass);
}

/* The square of the distance beyond which a source is no partner of any target, with room for
 * rounding. */
INLINE Lanes partner_reach_squared(const TargetGroup *group, Lanes mass)
{
    return (group->most_mass + mass) * (1.01F / least_share_of_partner * group->most_per_ambient);
}

/* The same beyond which it is not softened either. */
INLINE Lanes close_reach_squared(const TargetGroup *group, const Source *source, bool adaptive)
{
    Lanes softening = pair_softening(group->most_softening, source->most_softening, adaptive);
    return lanes_max(softening * softening, partner_reach_squared(group, source->mass));
}

INLINE Lanes partner_weight(Lanes share)
{
    const float slope = 1 / (full_share_of_partner - least_share_of_partner);
    Lanes ramp =
        lanes_min(lanes_positive_part((share - least_share_of_partner) * slope), lanes_all(1));
    return ramp * ramp;
}

/* The square of the weighted frequency of a circular orbit, per G. `pull` is that of a unit mass,
 * and `inverse` is 1 / the distance or the softening, whichever is larger. */
INLINE Lanes partner_frequency_squared(const TargetGroup *group, int t, Lanes mass, Lanes pull,
                                       Lanes inverse)
{
    Lanes both = group->points.mass[t] + mass, share = pull * group->per_ambient[t];
    /* A satellite that hardly moves its host suffers from the host's long steps only in proportion
     * to its mass. Otherwise a star would take the steps of the innermost gas of its disk. */
    Lanes lightness = lanes_sqrt(lanes_sqrt(mass / both));
    Lanes weight =
        lanes_max(partner_weight(mass * share), lightness * partner_weight(both * share));
    return lanes_or_zero(lanes_less(lanes_all(group->partner_above[t]), mass),
                         weight * weight * (both * inverse * (inverse * inverse)));
}

#endif
