/* Stateless drift: a particle's state at any tick follows from the state at its last update.
 * Nothing is stored, so it does not matter who predicts, when, or how often. */
#ifndef ASPHODEL_PARTICLES_MOTION_H
#define ASPHODEL_PARTICLES_MOTION_H

#include "base/isa.h"
#include "particles/box.h"

typedef struct {
    int64_t now;
    double tick; /* in internal units of time */
} Clock;

/* How the support follows the density. */
typedef struct {
    float exponent; /* 1 / dimension, or 0 if h is fixed */
    float largest;
} SupportLaw;

/* All that a prediction needs. */
typedef struct {
    Particles particles;
    Box box;
    Clock clock;
    SupportLaw support_law;
    double least_energy; /* the temperature floor, in internal units */
} State;

/* For 0 <= ticks < 2^52, and exact. Unlike a cast, this vectorizes on AVX2. */
INLINE double ticks_as_double(int64_t ticks)
{
    union {
        int64_t bits;
        double value;
    } shifted = {.bits = ticks | INT64_C(0x4330000000000000)};
    return shifted.value - 0x1p52;
}

INLINE double time_since_update(const State *state, size_t i)
{
    return ticks_as_double(state->clock.now - state->particles.step_begin[i]) * state->clock.tick;
}

INLINE double predict_velocity(const Particles *particles, int axis, size_t i, double elapsed)
{
    return particles->velocity[axis][i] + particles->acceleration[axis][i] * elapsed;
}

/* `resolution` is box_resolution of the axis. */
INLINE uint64_t predict_position(const Particles *particles, int axis, size_t i, double elapsed,
                                 double resolution)
{
    double distance = predict_velocity(particles, axis, i, elapsed / 2) * elapsed;
    return particles->position[axis][i] + (uint64_t)(int64_t)(distance * resolution);
}

/* Cooling may at most halve the energy in one step, which keeps it positive. */
INLINE double limit_cooling(const State *state, double energy, double change)
{
    return MAX(MAX(energy + change, energy / 2), state->least_energy);
}

INLINE double predict_energy(const State *state, size_t i, double elapsed)
{
    return limit_cooling(state, state->particles.energy[i], state->particles.heating[i] * elapsed);
}

/* exp(x) to second order, for the small x of one step; between 1/3 and 3, and never falling. */
INLINE float growth_factor(float x)
{
    x = MIN(MAX(x, -1.0F), 1.0F);
    return (2 + x) / (2 - x);
}

/* The time over which support and density have to be predicted. Those of an active particle were
 * brought up to date before its density pass. */
INLINE float time_since_density(const State *state, size_t i)
{
    double elapsed = time_since_update(state, i);
    return (float)(state->particles.step_end[i] == state->clock.now ? 0 : elapsed);
}

INLINE float predict_density(const Particles *particles, size_t i, float elapsed)
{
    return particles->density[i] * growth_factor(-particles->expansion[i] * elapsed);
}

INLINE float predict_support(const State *state, size_t i, float elapsed)
{
    float rate = state->support_law.exponent * state->particles.expansion[i];
    return MIN(state->particles.support[i] * growth_factor(rate * elapsed),
               state->support_law.largest);
}

#endif
