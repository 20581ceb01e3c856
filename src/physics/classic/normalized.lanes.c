/* The classic scheme under a normalization.mode other than none.
 *
 * The pressure follows from the Shepard density rho_i / S_i, and acts through the symmetrized
 * T_i G_ij - T_j G_ji of Bonet & Lok (1999), with T = f P / rho^2. The classic loop does the part
 * along grad W once T is divided by S; the loop here adds the part along beta. The viscosity keeps
 * the plain gradient, so that it never cools. */
#include "physics/classic/record.h"
#include "physics/sph/normalization.h"

/* T beta / S: three floats, and a gather takes four. */
enum { RECORD_TILT = CLASSIC_FLOATS, NORMALIZED_FLOATS = 2 * CLASSIC_FLOATS };

static void describe(const void *context, size_t index, Leaf *leaf, float *records)
{
    const Hydro *hydro = context;
    const Particles *particles = &hydro->state->particles;
    _Alignas(CACHE_LINE) RecordRow rows[NORMALIZED_FLOATS] = {{0}};
    Prediction prediction;
    describe_common(hydro, index, leaf, rows, &prediction);
    size_t first = index * LEAF_SIZE;
    RecordRow density;
    for (size_t k = 0; k < LEAF_SIZE; k++)
        density[k] = shepard_density(particles, first + k, rows[RECORD_DENSITY][k]);
    eos_evaluate_leaf(&hydro->eos, density, prediction.energy, prediction.pressure,
                      rows[RECORD_SOUND_SPEED]);
    for (size_t k = 0, i = first; k < LEAF_SIZE; k++, i++) {
        float term = pressure_term(particles->grad_h[i], prediction.pressure[k], density[k]) *
                     particles->gradient_factor[i];
        rows[RECORD_COMMON + PRESSURE_TERM][k] = term;
        for (int axis = 0; axis < 3; axis++)
            rows[RECORD_TILT + axis][k] = term * particles->gradient_beta[axis][i];
    }
    describe_viscosity(hydro, first, rows[RECORD_COMMON + VISCOSITY_TERM]);
    store_records(rows, NORMALIZED_FLOATS, records);
}

static void mirror_record(const void *context, const Mirror *mirror, float *record)
{
    (void)context;
    mirror_vector(mirror, record + RECORD_TILT);
}

static void find_density(const void *context, const Group *group)
{
    LANES_NAME(classic_scheme).density(context, group);
}

static void find_normalization(const void *context, const Group *group)
{
    const Hydro *hydro = context;
    Particles *particles = &hydro->state->particles;
    const Targets targets = targets_of(hydro->neighborhood, group);
    Partition partition = sum_partition(hydro->kernel, &targets);
    store_field(particles->partition, group, partition.sum);
    if (hydro->gradient_kernel.form != hydro->kernel.form)
        partition = sum_partition(hydro->gradient_kernel, &targets);
    Normalization normalization = normalization_of(hydro->params->normalization.mode, &partition);
    store_field(particles->gradient_factor, group, normalization.factor);
    store_field(particles->gradient_beta[0], group, normalization.beta.x);
    store_field(particles->gradient_beta[1], group, normalization.beta.y);
    store_field(particles->gradient_beta[2], group, normalization.beta.z);
}

INLINE Vector gather_tilt(const float *records, const uint32_t *offsets)
{
    Lanes f[4];
    lanes_gather4(records + RECORD_TILT, offsets, f);
    return (Vector){f[0], f[1], f[2]};
}

static void add_forces_along_beta(const Hydro *hydro, const Group *group)
{
    const Kernel kernel = hydro->gradient_kernel;
    const Targets targets = targets_of(hydro->neighborhood, group);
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
    Particles *particles = &hydro->state->particles;
    add_to_field(particles->next_acceleration[0], group, acceleration.x);
    add_to_field(particles->next_acceleration[1], group, acceleration.y);
    add_to_field(particles->next_acceleration[2], group, acceleration.z);
    add_to_field(particles->next_heating, group, heating);
}

static void add_forces(const void *context, const Group *group)
{
    const Hydro *hydro = context;
    if (hydro->params->normalization.mode == NORMALIZATION_GRADIENT)
        add_forces_along_beta(hydro, group);
    LANES_NAME(classic_scheme).forces(context, group);
}

const Scheme LANES_NAME(normalized_classic_scheme) = {
    .field_groups = FIELDS_GAS | FIELDS_JERK | FIELDS_CLASSIC | FIELDS_NORMALIZED,
    .record_floats = NORMALIZED_FLOATS,
    .describe = describe,
    .mirror = mirror_record,
    .density = find_density,
    .middle = {find_normalization},
    .forces = add_forces};
