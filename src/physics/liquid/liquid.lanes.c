/* The liquid scheme's records, and its passes before the forces. */
#include "physics/liquid/record.h"
#include "physics/sph/normalization.h"
#include "physics/sph/support.h"

/* The spacing of the particles at rest over the support, from its d-th power. */
INLINE Lanes spacing_in_supports(Lanes volume, int dimension)
{
    enum { NEWTON_STEPS = 6 };
    const float widest = 0.75F;
    Lanes root = volume;
    if (dimension > 1)
        root = lanes_sqrt(volume);
    for (int step = 0; dimension == 3 && step < NEWTON_STEPS; step++)
        root = (2 * root + volume / (root * root)) / 3;
    return lanes_min(root, lanes_all(widest));
}

/* Monaghan (2000): where the pressure is negative, a repulsion that grows as W^4. */
INLINE void pack_repulsion(const Liquid *liquid, RecordRow *rows)
{
    const Hydro *hydro = &liquid->hydro;
    const Kernel *kernel = &hydro->gradient_kernel;
    for (size_t k = 0; k < LEAF_SIZE; k += LANES) {
        Lanes volume = lanes_load(&rows[RECORD_MASS][k]) *
                       per_support_volume(1 / eos_rest_density(&hydro->eos), kernel->dimension,
                                          lanes_load(&rows[RECORD_INVERSE_SUPPORT][k]));
        Lanes usual = kernel_shape(kernel, spacing_in_supports(volume, kernel->dimension)).value;
        lanes_store(&rows[RECORD_COMMON + REPULSION][k],
                    liquid->terms.artificial_pressure / lanes_power(usual, 4));
    }
}

INLINE void pack_pressure(const State *state, const Liquid *liquid, size_t index,
                          const float *pressure, const float *density, RecordRow *rows)
{
    const float *grad_h = float_column(state, liquid->hydro.grad_h, 0) + index * LEAF_SIZE;
    for (size_t k = 0; k < LEAF_SIZE; k++) {
        rows[RECORD_COMMON + PRESSURE_TERM][k] = pressure_term(grad_h[k], pressure[k], density[k]);
        rows[RECORD_COMMON + REPULSION][k] = 0;
    }
    if (liquid->terms.artificial_pressure > 0)
        pack_repulsion(liquid, rows);
}

void LANES_NAME(liquid_pack)(const State *state, const void *constants, size_t index, Leaf *leaf,
                             float *records)
{
    _Alignas(CACHE_LINE) RecordRow rows[LIQUID_FLOATS];
    Prediction prediction;
    pack_common(state, constants, index, leaf, rows, &prediction);
    pack_pressure(state, constants, index, prediction.pressure, rows[RECORD_DENSITY], rows);
    store_records(rows, LIQUID_FLOATS, records);
}

void LANES_NAME(liquid_pack_long)(const State *state, const void *constants, size_t index,
                                  Leaf *leaf, float *records)
{
    const Liquid *liquid = constants;
    const Hydro *hydro = &liquid->hydro;
    _Alignas(CACHE_LINE) RecordRow rows[LONG_LIQUID_FLOATS] = {{0}};
    Prediction prediction;
    pack_common(state, hydro, index, leaf, rows, &prediction);
    RecordRow density;
    for (size_t k = 0, i = index * LEAF_SIZE; k < LEAF_SIZE; k++, i++) {
        density[k] = shepard_density(state, hydro, i, rows[RECORD_DENSITY][k]);
        rows[RECORD_GRADIENT_FACTOR][k] = float_column(state, hydro->gradient_factor, 0)[i];
        rows[RECORD_SURFACE_WEIGHT][k] = float_column(state, liquid->surface_weight, 0)[i];
        rows[RECORD_COLOR_SLOPE][k] = float_column(state, liquid->color_slope, 0)[i];
        for (int axis = 0; axis < 3; axis++) {
            rows[RECORD_BETA + axis][k] = float_column(state, hydro->gradient_beta, axis)[i];
            rows[RECORD_NORMAL + axis][k] = float_column(state, liquid->surface_normal, axis)[i];
        }
    }
    eos_evaluate_leaf(&hydro->eos, density, prediction.energy, prediction.pressure,
                      rows[RECORD_SOUND_SPEED]);
    pack_pressure(state, liquid, index, prediction.pressure, density, rows);
    store_records(rows, LONG_LIQUID_FLOATS, records);
}

/* See dragged_velocity. */
static void let_image_slip(const Mirror *mirror, float *record)
{
    float reversal = 1;
    for (int axis = 0; axis < 3; axis++)
        reversal *= mirror->sign[axis] * mirror->slip_sign[axis];
    int axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        float sign = reversal * mirror->sign[axis] * mirror->slip_sign[axis];
        record[RECORD_VELOCITY + axis] *= sign;
        axes |= (sign < 0) << axis;
    }
    record[RECORD_TICKS_LEFT] = (float)-axes;
}

/* Behind a wall the pressure goes on rising as in a liquid at rest (Adami, Hu & Adams 2012). */
static void add_head(const Eos *eos, float head, float *record)
{
    float density = record[RECORD_DENSITY], sound_speed = record[RECORD_SOUND_SPEED];
    float compression = growth_factor(head / (sound_speed * sound_speed));
    float *term = &record[RECORD_COMMON + PRESSURE_TERM];
    *term = (*term + head / density) / (compression * compression);
    *term = eos->clamp_pressure ? MAX(*term, 0) : *term;
    record[RECORD_DENSITY] = density * compression;
}

void LANES_NAME(liquid_mirror)(const void *constants, const Mirror *mirror, float *record)
{
    const Liquid *liquid = constants;
    const Hydro *hydro = &liquid->hydro;
    for (int axis = 0; axis < 3; axis++)
        if (liquid->terms.gravity[axis] != 0 && mirror->sign[axis] < 0)
            add_head(&hydro->eos, liquid->terms.gravity[axis] * mirror->shift[axis], record);
    if (liquid->terms.no_slip)
        let_image_slip(mirror, record);
    if (liquid->surface_normal.column) {
        mirror_vector(mirror, record + RECORD_BETA);
        mirror_vector(mirror, record + RECORD_NORMAL);
    }
}

void LANES_NAME(liquid_density)(const State *state, const void *constants, const Group *group)
{
    const Hydro *hydro = constants;
    const Targets targets = targets_of(state, group);
    solve_support(state, hydro, &targets);
}

void LANES_NAME(liquid_color)(const State *state, const void *constants, const Group *group)
{
    const Liquid *liquid = constants;
    const Hydro *hydro = &liquid->hydro;
    if (hydro->normalization != NORMALIZATION_NONE) {
        Lanes partition = find_normalization(state, hydro, group);
        if (!liquid->evolves_density)
            store_field(state, hydro->partition, group, partition);
    }
    if (liquid->terms.surface_tension > 0)
        LANES_NAME(liquid_find_surface)(state, liquid, group);
}

void LANES_NAME(liquid_shift)(const State *state, const void *constants, size_t i)
{
    const Liquid *liquid = constants;
    for (int axis = 0; axis < state->box.dimension; axis++) {
        double steps =
            float_column(state, liquid->xsph_shift, axis)[i] * box_resolution(&state->box, axis);
        state->particles.position[axis][i] += (uint64_t)(int64_t)steps;
    }
}
