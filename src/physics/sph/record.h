/* What a particle of any SPH scheme tells its neighbors; for *.lanes.c files. */
#ifndef ASPHODEL_PHYSICS_SPH_RECORD_H
#define ASPHODEL_PHYSICS_SPH_RECORD_H

#include "engine/packing.h"
#include "engine/pairs.h"
#include "physics/sph/hydro.h"

/* The floats with which every scheme's record goes on. */
enum {
    RECORD_DENSITY = RECORD_MOTION,
    RECORD_SOUND_SPEED,
    RECORD_TICKS_LEFT, /* of its step; see pack_shear_viscosity */
    RECORD_COMMON
};

/* Predicted too, for a scheme's own rows. */
typedef struct {
    double elapsed[LEAF_SIZE];
    RecordRow energy, pressure;
} Prediction;

/* At the end of its step, a particle feels the viscosity of a predicted velocity, which lacks the
 * term of the jerk. Neighbors on shorter steps must see the same offset all along. Otherwise they
 * do not get back what the particle loses, and a turning cloud is braked. */
INLINE void even_out_velocities(const State *state, size_t first, const double *elapsed,
                                RecordRow *restrict rows)
{
    const Particles *particles = &state->particles;
    _Alignas(CACHE_LINE) RecordRow lag;
#pragma omp simd
    for (size_t k = 0; k < LEAF_SIZE; k++) {
        double left = rows[RECORD_TICKS_LEFT][k] * state->clock.tick;
        lag[k] = (float)(left * (elapsed[k] + left / 2));
    }
    for (int axis = 0; axis < 3; axis++)
#pragma omp simd
        for (size_t k = 0; k < LEAF_SIZE; k++)
            rows[RECORD_VELOCITY + axis][k] -= particles->jerk[axis][first + k] * lag[k];
}

/* Where there is a shear viscosity, it shares a word with the ticks left, which are rounded up.
 * Each is the upper half of a float. Both partners of a pair see the same values. */
static const uint32_t UPPER_HALF = 0xffff0000;

INLINE void pack_shear_viscosity(const float *viscosity, RecordRow ticks_left)
{
    for (size_t k = 0; k < LEAF_SIZE; k += LANES) {
        IntLanes upper = (lanes_load_int(ticks_left + k) + ~UPPER_HALF) & UPPER_HALF;
        lanes_store(ticks_left + k,
                    (Lanes)(upper | (lanes_load_int(viscosity + k) + (1U << 15)) >> 16));
    }
}

INLINE Lanes unpack_shear_viscosity(Lanes ticks_left)
{
    return (Lanes)((IntLanes)ticks_left << 16);
}

/* Fills the Leaf and the common rows. */
INLINE void pack_common(const State *restrict state, const Hydro *restrict hydro, size_t index,
                        Leaf *restrict leaf, RecordRow *restrict rows,
                        Prediction *restrict prediction)
{
    pack_motion(state, index, leaf, rows, prediction->elapsed);
    size_t first = index * LEAF_SIZE;
    Field energy = hydro->energy;
    /* Once the compiler knows this, the loop has no branch. */
    energy.evolution = EVOLUTION_POSITIVE;
#pragma omp simd
    for (size_t k = 0; k < LEAF_SIZE; k++) {
        size_t i = first + k;
        rows[RECORD_DENSITY][k] =
            predict_per_volume(state, hydro->density, 0, i, time_asleep(state, i));
        rows[RECORD_TICKS_LEFT][k] =
            (float)ticks_as_double(state->particles.step_end[i] - state->clock.now);
        prediction->energy[k] = (float)predict_by_rate(state, energy, 0, i, prediction->elapsed[k]);
    }
    eos_evaluate_leaf(&hydro->eos, rows[RECORD_DENSITY], prediction->energy, prediction->pressure,
                      rows[RECORD_SOUND_SPEED]);
    if (state->particles.jerk[0])
        even_out_velocities(state, first, prediction->elapsed, rows);
    if (hydro->shear_viscosity.column)
        pack_shear_viscosity(float_column(state, hydro->shear_viscosity, 0) + first,
                             rows[RECORD_TICKS_LEFT]);
}

/* The second eight floats of a record. */
typedef struct {
    Vector velocity;
    Lanes density, sound_speed, ticks_left;
    Lanes own[2]; /* the scheme's */
} Flow;

INLINE Flow gather_flow(const float *records, const uint32_t *offsets)
{
    Lanes f[8];
    lanes_gather8(records + RECORD_VELOCITY, offsets, f);
    return (Flow){{f[0], f[1], f[2]}, f[3], f[4], f[5], {f[6], f[7]}};
}

/* f P / rho^2 */
INLINE float pressure_term(float grad_h, float pressure, float density)
{
    return grad_h * (pressure / density) / density;
}

#endif
