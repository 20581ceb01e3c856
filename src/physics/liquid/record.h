/* What the liquid scheme adds to a record; for *.lanes.c files. */
#ifndef ASPHODEL_PHYSICS_LIQUID_RECORD_H
#define ASPHODEL_PHYSICS_LIQUID_RECORD_H

#include "physics/liquid/liquid.h"
#include "physics/sph/record.h"

/* Flow.own: P / rho^2, and liquid.artificial_pressure over w(spacing)^4. */
enum { PRESSURE_TERM, REPULSION };

/* With surface tension or a normalization, a record is twice as long. */
enum {
    RECORD_BETA = LIQUID_FLOATS, /* three, then 1 / S */
    RECORD_GRADIENT_FACTOR = RECORD_BETA + 3,
    RECORD_NORMAL, /* three */
    RECORD_SURFACE_WEIGHT = RECORD_NORMAL + 3,
    RECORD_COLOR_SLOPE
};

/* The velocity that viscosity sees. The continuity equation must see the images in a no-slip wall
 * slip, or the pressure does work that no energy pays for (De Leffe, Le Touzé & Alessandrini 2011).
 * So an image's record holds the slipping velocity, and in place of ticks_left, which its original
 * supplies, minus the bits of the axes to reverse. */
INLINE Vector dragged_velocity(const Flow *flow)
{
    IntLanes axes = lanes_truncate(lanes_positive_part(-flow->ticks_left));
    return (Vector){(Lanes)((IntLanes)flow->velocity.x ^ axes << 31),
                    (Lanes)((IntLanes)flow->velocity.y ^ axes >> 1 << 31),
                    (Lanes)((IntLanes)flow->velocity.z ^ axes >> 2 << 31)};
}

typedef struct {
    Vector vector;
    Lanes scalar;
} Quartet;

INLINE Quartet gather_quartet(const float *records, const uint32_t *offsets)
{
    Lanes f[4];
    lanes_gather4(records, offsets, f);
    return (Quartet){{f[0], f[1], f[2]}, f[3]};
}

/* The parts of liquid_color and liquid_forces that stand in surface.lanes.c. */
void LANES_NAME(liquid_find_surface)(const State *state, const Liquid *liquid, const Group *group);
void LANES_NAME(liquid_add_surface_tension)(const State *state, const Liquid *liquid,
                                            const Group *group);

#endif
