/* The classic scheme under a normalization.mode other than none.
 *
 * The pressure follows from the Shepard density rho_i / S_i, and acts through the symmetrized
 * T_i G_ij - T_j G_ji of Bonet & Lok (1999), with T = f P / rho^2. The classic loop does the part
 * along grad W once T is divided by S; the loop here adds the part along beta. The viscosity keeps
 * the plain gradient, so that it never cools. */
#include "physics/classic/record.h"
#include "physics/sph/forces.h"
#include "physics/sph/normalization.h"

/* T beta / S: three floats, and a gather takes four. */
enum { RECORD_TILT = CLASSIC_FLOATS };

void LANES_NAME(normalized_pack)(const State *state, const void *constants, size_t index,
                                 Leaf *leaf, float *records)
{
    const Hydro *hydro = constants;
    _Alignas(CACHE_LINE) RecordRow rows[NORMALIZED_FLOATS] = {{0}};
    Prediction prediction;
    pack_common(state, hydro, index, leaf, rows, &prediction);
    size_t first = index * LEAF_SIZE;
    RecordRow density;
    for (size_t k = 0; k < LEAF_SIZE; k++)
        density[k] = shepard_density(state, hydro, first + k, rows[RECORD_DENSITY][k]);
    eos_evaluate_leaf(&hydro->eos, density, prediction.energy, prediction.pressure,
                      rows[RECORD_SOUND_SPEED]);
    for (size_t k = 0, i = first; k < LEAF_SIZE; k++, i++) {
        float term = pressure_term(float_column(state, hydro->grad_h, 0)[i], prediction.pressure[k],
                                   density[k]) *
                     float_column(state, hydro->gradient_factor, 0)[i];
        rows[RECORD_COMMON + PRESSURE_TERM][k] = term;
        for (int axis = 0; axis < 3; axis++)
            rows[RECORD_TILT + axis][k] = term * float_column(state, hydro->gradient_beta, axis)[i];
    }
    pack_viscosity(state, constants, first, rows[RECORD_COMMON + VISCOSITY_TERM]);
    store_records(rows, NORMALIZED_FLOATS, records);
}

void LANES_NAME(normalized_mirror)(const void *constants, const Mirror *mirror, float *record)
{
    (void)constants;
    mirror_vector(mirror, record + RECORD_TILT);
}

void LANES_NAME(normalized_gradients)(const State *state, const void *constants, const Group *group)
{
    const Hydro *hydro = constants;
    store_field(state, hydro->partition, group, find_normalization(state, hydro, group));
}

INLINE Vector gather_tilt(const float *records, const uint32_t *offsets)
{
    Lanes f[4];
    lanes_gather4(records + RECORD_TILT, offsets, f);
    return (Vector){f[0], f[1], f[2]};
}

static void add_forces_along_beta(const State *state, const Hydro *hydro, const Group *group)
{
    const Kernel kernel = hydro->gradient_kernel;
    const Targets targets = targets_of(state, group);
    const Vector own_tilt = gather_tilt(targets.records, group->own_offset);
    const Vector own_velocity = gather_velocity(targets.records, group->own_offset);
    const Vector zero = {{0}, {0}, {0}};
    Vector acceleration = zero;
    Lanes heating = {0};
    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(&targets, round);
        const uint32_t *candidates = candidates_of(group, round);
        Vector own = vector_add_scaled(
            zero, kernel_value(&kernel, pair.distance, targets.place.inverse_support), own_tilt);
        Vector push =
            vector_add_scaled(own, -kernel_value(&kernel, pair.distance, pair.inverse_support),
                              gather_tilt(targets.records, candidates));
        acceleration = vector_add_scaled(acceleration, pair.mass, push);
        Vector relative =
            vector_difference(own_velocity, gather_velocity(targets.records, candidates));
        heating -= pair.mass * vector_dot(own, relative);
    }
    add_acceleration(state, group, acceleration);
    add_heating(state, hydro, group, heating);
}

void LANES_NAME(normalized_forces)(const State *state, const void *constants, const Group *group)
{
    const Hydro *hydro = constants;
    if (hydro->normalization == NORMALIZATION_GRADIENT)
        add_forces_along_beta(state, hydro, group);
    LANES_NAME(classic_forces)(state, constants, group);
}
