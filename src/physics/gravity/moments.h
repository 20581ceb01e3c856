/* The mass of a set of particles as seen from afar, and how it moves until one of them is updated.
 * All is in internal units. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_MOMENTS_H
#define ASPHODEL_PHYSICS_GRAVITY_MOMENTS_H

#include "base/symmetric.h"
#include "particles/motion.h"

/* The radius of the spline over the Plummer length with the same central potential. */
#define SPLINE_PER_PLUMMER 2.8

/* The radius beyond which a particle's force is Newton's. */
typedef struct {
    float of_type[PARTICLE_TYPES + 1];
    bool adaptive; /* gas takes its support instead */
} Softening;

static inline bool softening_follows_support(const Softening *softening, int type)
{
    return softening->adaptive && type == TYPE_GAS;
}

typedef struct {
    int64_t tick; /* at which the rest holds */
    double mass;
    /* Of the center of mass. Its parabola is exact, as each particle follows one. */
    uint64_t position[3];
    double velocity[3], acceleration[3];
    /* The sum of m x x about the center, and its terms in the time and in the square of that, as if
     * the particles coasted. Those terms and the bounds below take single precision, since these
     * structs are most of the tree's memory. */
    double second[SYMMETRIC];
    float rate[SYMMETRIC], curve[SYMMETRIC];
    /* No particle differs from the center by more in position, velocity and acceleration. */
    double radius;
    float speed, pull;
    float low[3], high[3]; /* a box around the positions, which keeps `radius` tight */
    float least_softening, most_softening;
} Moments;

/* They hold now if one of the leaf's particles is active, and otherwise at its last update. So
 * they depend on the State alone, and not on when they were measured. */
Moments moments_of_leaf(const State *state, const Softening *softening, size_t leaf);

enum { FAN_OUT = 4 };

/* Of up to FAN_OUT parts together, at the latest of their ticks. */
Moments moments_join(const State *state, const Moments *parts, int count);

/* Moments now, as the vector loops read them. */
typedef struct {
    _Alignas(CACHE_LINE) uint32_t cell[3];
    float radius, trace, least_softening, most_softening, mass;
    float fraction[3]; /* where in its cell */
    float xx, yy, xy, xz, yz;
} Multipole;

void multipoles_now(const State *state, const Moments *moments, int count, Multipole *multipoles);

#endif
