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
INLINE void describe_repulsion(const Hydro *hydro, RecordRow *rows)
{
    const Kernel *kernel = &hydro->gradient_kernel;
    for (size_t k = 0; k < LEAF_SIZE; k += LANES) {
        Lanes volume = lanes_load(&rows[RECORD_MASS][k]) *
                       per_support_volume(1 / eos_rest_density(&hydro->eos), kernel->dimension,
                                          lanes_load(&rows[RECORD_INVERSE_SUPPORT][k]));
        Lanes usual = kernel_shape(kernel, spacing_in_supports(volume, kernel->dimension)).value;
        lanes_store(&rows[RECORD_COMMON + REPULSION][k],
                    (float)hydro->params->liquid.artificial_pressure / lanes_power(usual, 4));
    }
}

INLINE void describe_pressure(const Hydro *hydro, size_t index, const float *pressure,
                              const float *density, RecordRow *rows)
{
    const float *grad_h = hydro->state->particles.grad_h + index * LEAF_SIZE;
    for (size_t k = 0; k < LEAF_SIZE; k++) {
        rows[RECORD_COMMON + PRESSURE_TERM][k] = pressure_term(grad_h[k], pressure[k], density[k]);
        rows[RECORD_COMMON + REPULSION][k] = 0;
    }
    if (hydro->params->liquid.artificial_pressure > 0)
        describe_repulsion(hydro, rows);
}

static void describe(const void *context, size_t index, Leaf *leaf, float *records)
{
    _Alignas(CACHE_LINE) RecordRow rows[LIQUID_FLOATS];
    Prediction prediction;
    describe_common(context, index, leaf, rows, &prediction);
    describe_pressure(context, index, prediction.pressure, rows[RECORD_DENSITY], rows);
    store_records(rows, LIQUID_FLOATS, records);
}

static void describe_long(const void *context, size_t index, Leaf *leaf, float *records)
{
    const Hydro *hydro = context;
    const Particles *particles = &hydro->state->particles;
    _Alignas(CACHE_LINE) RecordRow rows[LONG_LIQUID_FLOATS] = {{0}};
    Prediction prediction;
    describe_common(hydro, index, leaf, rows, &prediction);
    RecordRow density;
    for (size_t k = 0, i = index * LEAF_SIZE; k < LEAF_SIZE; k++, i++) {
        density[k] = shepard_density(particles, i, rows[RECORD_DENSITY][k]);
        rows[RECORD_GRADIENT_FACTOR][k] = particles->gradient_factor[i];
        rows[RECORD_SURFACE_WEIGHT][k] = particles->surface_weight[i];
        rows[RECORD_COLOR_SLOPE][k] = particles->color_slope[i];
        for (int axis = 0; axis < 3; axis++) {
            rows[RECORD_BETA + axis][k] = particles->gradient_beta[axis][i];
            rows[RECORD_NORMAL + axis][k] = particles->surface_normal[axis][i];
        }
    }
    eos_evaluate_leaf(&hydro->eos, density, prediction.energy, prediction.pressure,
                      rows[RECORD_SOUND_SPEED]);
    describe_pressure(hydro, index, prediction.pressure, density, rows);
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

static void mirror_record(const void *context, const Mirror *mirror, float *record)
{
    const Hydro *hydro = context;
    for (int axis = 0; axis < 3; axis++)
        if (hydro->liquid.gravity[axis] != 0 && mirror->sign[axis] < 0)
            add_head(&hydro->eos, hydro->liquid.gravity[axis] * mirror->shift[axis], record);
    if (hydro->liquid.no_slip)
        let_image_slip(mirror, record);
    if (hydro->scheme->record_floats == LONG_LIQUID_FLOATS) {
        mirror_vector(mirror, record + RECORD_BETA);
        mirror_vector(mirror, record + RECORD_NORMAL);
    }
}

static void sum_density(const void *context, const Group *group)
{
    const Hydro *hydro = context;
    const Targets targets = targets_of(hydro->neighborhood, group);
    solve_support(hydro, &targets);
}

static void find_normalization(const Hydro *hydro, const Group *group)
{
    const Params *params = hydro->params;
    Particles *particles = &hydro->state->particles;
    const Targets targets = targets_of(hydro->neighborhood, group);
    Partition partition = sum_partition(hydro->kernel, &targets);
    if (!liquid_evolves_density(params))
        store_field(particles->partition, group, partition.sum);
    if (hydro->gradient_kernel.form != hydro->kernel.form)
        partition = sum_partition(hydro->gradient_kernel, &targets);
    Normalization normalization = normalization_of(params->normalization.mode, &partition);
    store_field(particles->gradient_factor, group, normalization.factor);
    store_vector(particles->gradient_beta, group, normalization.beta);
}

static void find_color(const void *context, const Group *group)
{
    const Hydro *hydro = context;
    if (hydro->params->normalization.mode != NORMALIZATION_NONE)
        find_normalization(hydro, group);
    if (hydro->liquid.surface_tension > 0)
        LANES_NAME(liquid_find_surface)(hydro, group);
}

#define SHORT_RECORDS                                                                              \
    .field_groups = FIELDS_GAS | FIELDS_LIQUID, .record_floats = LIQUID_FLOATS,                    \
    .describe = describe, .mirror = mirror_record, .forces = LANES_NAME(liquid_add_forces)
#define LONG_RECORDS                                                                               \
    .field_groups = FIELDS_GAS | FIELDS_LIQUID | FIELDS_NORMALIZED | FIELDS_COLOR,                 \
    .record_floats = LONG_LIQUID_FLOATS, .describe = describe_long, .mirror = mirror_record,       \
    .middle = {find_color}, .forces = LANES_NAME(liquid_add_forces)

const LiquidSchemes LANES_NAME(liquid_schemes) = {
    .plain = {[DENSITY_CONTINUITY] = {SHORT_RECORDS},
              [DENSITY_SUMMATION] = {SHORT_RECORDS, .density = sum_density}},
    .with_color = {[DENSITY_CONTINUITY] = {LONG_RECORDS},
                   [DENSITY_SUMMATION] = {LONG_RECORDS, .density = sum_density}}};
