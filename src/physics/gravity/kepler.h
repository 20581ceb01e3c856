/* The Kepler orbit through a place and a velocity. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_KEPLER_H
#define ASPHODEL_PHYSICS_GRAVITY_KEPLER_H

#include "base/geometry.h"

typedef struct {
    double per_semimajor_axis; /* negative for a hyperbola */
    double eccentricity, pericenter;
} KeplerOrbit;

/* `pull` is G M, and `offset` is not zero. */
static inline KeplerOrbit kepler_orbit(double pull, const double offset[3],
                                       const double velocity[3])
{
    double momentum[3];
    vector_cross(offset, velocity, momentum);
    double parameter = vector_dot(momentum, momentum) / pull;
    double per_axis = 2 / vector_length(offset) - vector_dot(velocity, velocity) / pull;
    double eccentricity = sqrt(fmax(1 - parameter * per_axis, 0));
    return (KeplerOrbit){per_axis, eccentricity, parameter / (1 + eccentricity)};
}

#endif
