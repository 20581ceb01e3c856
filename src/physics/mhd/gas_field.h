/* The field of one particle now, for work on the host. */
#ifndef ASPHODEL_PHYSICS_MHD_GAS_FIELD_H
#define ASPHODEL_PHYSICS_MHD_GAS_FIELD_H

#include "physics/mhd/magnetic.h"
#include "physics/sph/hydro.h"

typedef struct {
    const Hydro *hydro;
    Magnetic *magnetic;
    double unit; /* what turns an internal field into the user's */
} MagnetizedGas;

/* In internal units, and all zero for any particle but gas. */
typedef struct {
    double field[3], squared, density;
} GasField;

static inline GasField gas_field(const MagnetizedGas *of, const State *state, size_t i)
{
    GasField gas = {{0}, 0, 0};
    if (state->particles.type[i] != TYPE_GAS)
        return gas;
    gas.density = predict_field(state, of->hydro->density, 0, i);
    for (int axis = 0; axis < 3; axis++) {
        gas.field[axis] = gas.density * predict_field(state, of->magnetic->per_density, axis, i);
        gas.squared += gas.field[axis] * gas.field[axis];
    }
    return gas;
}

#endif
