/* Stateless drift: a particle's state at any tick follows from the state at its last update.
 * Nothing is stored, so it does not matter who predicts, when, or how often. */
#ifndef ASPHODEL_PARTICLES_MOTION_H
#define ASPHODEL_PARTICLES_MOTION_H

#include <math.h>

#include "base/isa.h"
#include "particles/faces.h"

typedef struct {
    int64_t now;
    double tick; /* in internal units of time */
} Clock;

/* A frame that expands. Its unit of length grows with the scale, and its unit of time with the
 * square of that, which leaves Newton's laws as they are (Martel & Shapiro 1998). */
typedef struct {
    double scale; /* 1 in a frame that does not expand */
    double rate;  /* d ln(scale) / dt, in internal units */
} Frame;

/* A force that acts only as impulses; see engine/stride.h. */
typedef struct {
    Field acceleration; /* {0} if there is none */
    double arrears;     /* the time for which it has yet to act; negative if it is ahead */
} SlowForce;

/* How the support follows the volume. */
typedef struct {
    float exponent; /* 1 / dimension, or 0 if h is fixed */
    float largest;
} SupportLaw;

/* Of a field that stays positive. */
typedef struct {
    double floor; /* in internal units */
    double share; /* of its value that a step leaves */
} Least;

/* All that a prediction needs, and all that a kernel sees beside its own constants. It holds no
 * address but those of the columns. */
typedef struct {
    Particles particles;
    Box box;
    Clock clock;
    double time; /* the user's */
    Frame frame;
    SlowForce slow;
    SupportLaw support_law;
    Faces mirrors; /* in which passes also meet the images of their neighbors */
    Least least[MOST_FIELDS];
} State;

INLINE float *float_column(const State *state, Field field, int component)
{
    return state->particles.of_modules[field.column + component];
}

INLINE double *double_column(const State *state, Field field, int component)
{
    return state->particles.of_modules[field.column + component];
}

/* Of a field that has a rate: that of the last update. */
INLINE float *rate_column(const State *state, Field field, int component)
{
    return float_column(state, field, field.components + component);
}

/* Passes add to this one, and the kick takes it. */
INLINE float *next_rate_column(const State *state, Field field, int component)
{
    return float_column(state, field, 2 * field.components + component);
}

INLINE bool supports_are_fixed(const State *state)
{
    return state->support_law.exponent == 0;
}

INLINE bool is_active(const State *state, size_t i)
{
    return state->particles.step_end[i] == state->clock.now;
}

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

/* As if the slow force acted all the time. Positions do not follow this. */
INLINE double predict_smooth_velocity(const State *state, int axis, size_t i, double elapsed)
{
    double velocity = predict_velocity(&state->particles, axis, i, elapsed);
    const SlowForce *slow = &state->slow;
    return slow->arrears == 0
               ? velocity
               : velocity + float_column(state, slow->acceleration, axis)[i] * slow->arrears;
}

INLINE double predict_displacement(const Particles *particles, int axis, size_t i, double elapsed)
{
    return predict_velocity(particles, axis, i, elapsed / 2) * elapsed;
}

/* The nearest integer, for |x| < 2^63. Unlike a cast, this vectorizes on AVX2: adding a large
 * number leaves first the upper half and then the rest in the low bits of a double. */
INLINE uint64_t nearest_integer(double x)
{
    const double for_upper = 0x1.8p84, for_lower = 0x1.8p52;
    union {
        double value;
        uint64_t bits;
    } upper = {x + for_upper}, lower = {(x - (upper.value - for_upper)) + for_lower},
      zero = {for_lower};
    return (upper.bits << 32) + (lower.bits - zero.bits);
}

/* `resolution` is box_resolution of the axis. */
INLINE uint64_t predict_position(const Particles *particles, int axis, size_t i, double elapsed,
                                 double resolution)
{
    double distance = predict_displacement(particles, axis, i, elapsed);
    return particles->position[axis][i] + nearest_integer(distance * resolution);
}

/* Where a particle is now, and how fast, in the user's units and coordinates. */
INLINE void predict_for_user(const State *state, size_t i, double position[3], double velocity[3])
{
    const Box *box = &state->box;
    double elapsed = time_since_update(state, i);
    for (int axis = 0; axis < 3; axis++) {
        uint64_t fixed =
            predict_position(&state->particles, axis, i, elapsed, box_resolution(box, axis));
        position[axis] = box_decode(box, axis, fixed, state->time);
        velocity[axis] = predict_smooth_velocity(state, axis, i, elapsed) * box->scales.velocity +
                         box->drift[axis];
    }
}

/* Of a field that has a rate. */
INLINE double changed_by(const State *state, Field field, double value, double change)
{
    const Least *least = &state->least[field.index];
    return field.evolution == EVOLUTION_POSITIVE
               ? MAX(MAX(value + change, value * least->share), least->floor)
               : value + change;
}

INLINE double predict_by_rate(const State *state, Field field, int component, size_t i,
                              double elapsed)
{
    return changed_by(state, field, double_column(state, field, component)[i],
                      rate_column(state, field, component)[i] * elapsed);
}

/* exp(x) to second order, for the small x of one step; between 1/3 and 3, and never falling. */
INLINE float growth_factor(float x)
{
    x = MIN(MAX(x, -1.0F), 1.0F);
    return (2 + x) / (2 - x);
}

/* The time over which what follows the volume has to be predicted. For an active particle, that
 * was brought up to date before the first pass. */
INLINE float time_asleep(const State *state, size_t i)
{
    double elapsed = time_since_update(state, i);
    return (float)(is_active(state, i) ? 0 : elapsed);
}

INLINE float predict_per_volume(const State *state, Field field, int component, size_t i,
                                float elapsed)
{
    return float_column(state, field, component)[i] *
           growth_factor(-state->particles.expansion[i] * elapsed);
}

INLINE float predict_support(const State *state, size_t i, float elapsed)
{
    float rate = state->support_law.exponent * state->particles.expansion[i];
    return MIN(state->particles.support[i] * growth_factor(rate * elapsed),
               state->support_law.largest);
}

/* Of any field of floats or doubles, now. */
INLINE double predict_field(const State *state, Field field, int component, size_t i)
{
    if (field.evolution == EVOLUTION_PER_VOLUME)
        return predict_per_volume(state, field, component, i, time_asleep(state, i));
    if (field_has_rate(field))
        return predict_by_rate(state, field, component, i, time_since_update(state, i));
    return field.type == FIELD_DOUBLE ? double_column(state, field, component)[i]
                                      : float_column(state, field, component)[i];
}

#endif
