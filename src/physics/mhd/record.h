/* What a field adds to the record of a gas scheme; for *.lanes.c files. */
#ifndef ASPHODEL_PHYSICS_MHD_RECORD_H
#define ASPHODEL_PHYSICS_MHD_RECORD_H

#include "physics/mhd/magnetic.h"
#include "physics/sph/record.h"

enum {
    MAGNETIC_B = 0, /* three */
    MAGNETIC_PSI = 3,
    MAGNETIC_PER_PRESSURE,
    MAGNETIC_ROUGHNESS,
    MAGNETIC_WIDENING,
    MAGNETIC_GAS_SHARE
};

INLINE Lanes cleaning_speed(Lanes fast_speed, Lanes signal_speed)
{
    return lanes_max(fast_speed, signal_speed / 2);
}

/* After pack_common. Fills `added`, and puts the total pressure and the fast speed in the places of
 * the gas's pressure and sound speed, so that the scheme itself exerts the magnetic pressure. */
INLINE void pack_magnetic(const State *restrict state, const Magnetic *restrict magnetic,
                          size_t index, RecordRow *rows, Prediction *restrict prediction,
                          RecordRow *added)
{
    const float least_pressure = 0x1p-120F;
    size_t first = index * LEAF_SIZE;
    Field field = magnetic->per_density, cleaning = magnetic->cleaning;
    /* Once the compiler knows this, the loops have no branch. */
    field.evolution = cleaning.evolution = EVOLUTION_BY_RATE;
    for (int axis = 0; axis < 3; axis++) {
#pragma omp simd
        for (size_t k = 0; k < LEAF_SIZE; k++)
            added[MAGNETIC_B + axis][k] =
                (float)predict_by_rate(state, field, axis, first + k, prediction->elapsed[k]);
    }
#pragma omp simd
    for (size_t k = 0; k < LEAF_SIZE; k++)
        added[MAGNETIC_PSI][k] =
            (float)predict_by_rate(state, cleaning, 0, first + k, prediction->elapsed[k]);
    if (!magnetic->has_densities)
        memset(added + MAGNETIC_B, 0, 3 * sizeof(RecordRow));
    memcpy(added[MAGNETIC_ROUGHNESS], float_column(state, magnetic->roughness, 0) + first,
           sizeof(RecordRow));
    memcpy(added[MAGNETIC_WIDENING], float_column(state, magnetic->widening, 0) + first,
           sizeof(RecordRow));

    for (size_t k = 0; k < LEAF_SIZE; k += LANES) {
        Lanes density = lanes_load(&rows[RECORD_DENSITY][k]), alfven_squared = {0};
        for (int axis = 0; axis < 3; axis++) {
            Lanes per_density = lanes_load(&added[MAGNETIC_B + axis][k]);
            lanes_store(&added[MAGNETIC_B + axis][k], per_density * density);
            alfven_squared += per_density * density * per_density;
        }
        Lanes sound_speed = lanes_load(&rows[RECORD_SOUND_SPEED][k]);
        Lanes fast_speed = lanes_sqrt(sound_speed * sound_speed + alfven_squared);
        Lanes speed = cleaning_speed(
            fast_speed, lanes_load(float_column(state, magnetic->signal_speed, 0) + first + k));
        Lanes gas_pressure = lanes_load(&prediction->pressure[k]);
        Lanes pressure = gas_pressure + alfven_squared * density / 2;
        Lanes per_pressure =
            lanes_or_zero(lanes_less(lanes_all(least_pressure), pressure), 1 / pressure);
        lanes_store(&rows[RECORD_SOUND_SPEED][k], fast_speed);
        lanes_store(&prediction->pressure[k], pressure);
        lanes_store(&added[MAGNETIC_PSI][k],
                    lanes_load(&added[MAGNETIC_PSI][k]) * speed * lanes_sqrt(density));
        lanes_store(&added[MAGNETIC_PER_PRESSURE][k], per_pressure);
        lanes_store(&added[MAGNETIC_GAS_SHARE][k], gas_pressure * per_pressure);
    }
}

INLINE void mirror_magnetic(const Magnetic *magnetic, const Mirror *mirror, float *added)
{
    float signs[4];
    magnetic_signs(&magnetic->walls, mirror, signs);
    for (int k = MAGNETIC_B; k <= MAGNETIC_PSI; k++)
        added[k] *= signs[k];
}

typedef struct {
    Vector field;
    Lanes psi;
    Lanes per_pressure; /* 1 / (P + B^2 / 2) */
    Lanes roughness, widening;
    Lanes gas_share; /* of the pressure */
} Magnetization;

/* `added` is where the first record's magnetic floats would be. */
INLINE Magnetization gather_magnetization(const float *added, const uint32_t *offsets)
{
    Lanes f[8];
    lanes_gather8(added, offsets, f);
    return (Magnetization){{f[0], f[1], f[2]}, f[3], f[4], f[5], f[6], f[7]};
}

#endif
