/* The scheme of Springel & Hernquist (2002), in terms of the internal energy, with a constant
 * artificial viscosity under Balsara's switch. docs/equations.md has the formulas. */
#include "physics/classic/record.h"
#include "physics/mhd/terms.h"
#include "physics/sph/support.h"
#include "physics/sph/viscosity.h"

INLINE void pack(const State *state, const void *constants, size_t index, Leaf *leaf,
                 float *records, bool has_field)
{
    const Hydro *hydro = constants;
    _Alignas(CACHE_LINE) RecordRow rows[CLASSIC_FLOATS + MAGNETIC_FLOATS];
    Prediction prediction;
    pack_common(state, hydro, index, leaf, rows, &prediction);
    if (has_field)
        pack_magnetic(state, &((const Classic *)constants)->magnetic, index, rows, &prediction,
                      rows + CLASSIC_FLOATS);
    for (size_t k = 0, i = index * LEAF_SIZE; k < LEAF_SIZE; k++, i++)
        rows[RECORD_COMMON + PRESSURE_TERM][k] =
            pressure_term(float_column(state, hydro->grad_h, 0)[i], prediction.pressure[k],
                          rows[RECORD_DENSITY][k]);
    pack_viscosity(state, constants, index * LEAF_SIZE, rows[RECORD_COMMON + VISCOSITY_TERM]);
    store_records(rows, CLASSIC_FLOATS + (has_field ? MAGNETIC_FLOATS : 0), records);
}

void LANES_NAME(classic_pack)(const State *state, const void *constants, size_t index, Leaf *leaf,
                              float *records)
{
    pack(state, constants, index, leaf, records, false);
}

void LANES_NAME(classic_magnetic_pack)(const State *state, const void *constants, size_t index,
                                       Leaf *leaf, float *records)
{
    pack(state, constants, index, leaf, records, true);
}

void LANES_NAME(classic_magnetic_mirror)(const void *constants, const Mirror *mirror, float *record)
{
    mirror_magnetic(&((const Classic *)constants)->magnetic, mirror, record + CLASSIC_FLOATS);
}

/* Balsara (1995): 1 in pure compression, 0 in pure shear. The floor keeps gas at rest defined. */
INLINE Lanes balsara_switch(Lanes divergence, Lanes curl, Lanes sound_speed, Lanes inverse_h)
{
    Lanes all = lanes_abs(divergence) + curl + 1e-4F * sound_speed * inverse_h;
    return lanes_or_zero(lanes_less(lanes_all(0), all), lanes_abs(divergence) / all);
}

INLINE void find_density_with(const Kernel kernel, const State *state, const Classic *classic,
                              const Group *group)
{
    const Hydro *hydro = &classic->hydro;
    const Targets targets = targets_of(state, group);
    const Solution solution = solve_support_with(kernel, state, hydro, &targets);
    const Flow own = gather_flow(targets.records, group->own_offset);

    const KeptPair *kept = group->scratch;
    Lanes divergence = {0};
    Vector curl = {{0}, {0}, {0}};
    for (int round = 0; round < group->rounds; round++) {
        const KeptPair *pair = &kept[round];
        Vector relative = vector_difference(
            own.velocity, gather_velocity(targets.records, candidates_of(group, round)));
        Lanes weight = pair->mass * inverse_distance(pair->distance) *
                       kernel_shape(&kernel, pair->distance * solution.inverse_support).slope;
        divergence += weight * vector_dot(relative, pair->separation);
        curl = vector_add_scaled(curl, weight, vector_cross(relative, pair->separation));
    }
    Lanes scale = kernel_value_scale(&kernel, solution.inverse_support) / solution.density *
                  solution.inverse_support * solution.grad_h;
    divergence *= scale;

    store_column(state->particles.expansion, group, divergence);
    Lanes balsara =
        balsara_switch(divergence + 3 * (float)state->frame.rate, vector_length(curl) * scale,
                       own.sound_speed, (float)kernel.kappa * solution.inverse_support);
    store_field(state, classic->balsara, group, classic->uses_switch ? balsara : lanes_all(1));
}

void LANES_NAME(classic_density)(const State *state, const void *constants, const Group *group)
{
    const Hydro *hydro = constants;
    WITH_KERNEL(hydro->kernel, find_density_with, state, constants, group);
}

INLINE void add_forces_of_form(const Kernel kernel, const State *state, const Classic *classic,
                               const Group *group, ViscosityForm form, bool has_field)
{
    const Hydro *hydro = &classic->hydro;
    const Targets targets = targets_of(state, group);
    const Flow own = gather_flow(targets.records, group->own_offset);
    const ViscosityTerm ours = viscosity_term(&own, form);
    const float half_alpha = hydro->alpha / 2;
    const float beta = hydro->beta;
    const float half_h_per_support = (float)(0.5 / kernel.kappa);
    const Lanes hubble_rate = lanes_all((float)state->frame.rate);
    const bool shears = hydro->shear_viscosity.column, expands = state->frame.rate != 0;
    const Signal signal = gas_signal(hydro, has_field);
    Forces forces = {.heating = {0}};
    MagneticSums magnetic = magnetic_sums(has_field, targets.records + CLASSIC_FLOATS, group);
    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(&targets, round);
        const Flow other = gather_flow(targets.records, candidates_of(group, round));
        Lanes per_distance = inverse_distance(pair.distance);
        Vector relative = vector_difference(own.velocity, other.velocity);
        Lanes recession = vector_dot(relative, pair.separation) * per_distance;
        Lanes approach = true_approach(hubble_rate, recession, pair.distance);
        note_signal(&forces, &signal, &targets, &pair, &own, &other, recession);

        const ViscosityTerm theirs = viscosity_term(&other, form);
        Lanes speed = approach;
        /* What both partners' compression explains is no shock. */
        if (form == VISCOSITY_RECONSTRUCTED)
            speed =
                true_approach(lanes_max(lanes_min(ours.shrinking, theirs.shrinking), hubble_rate),
                              recession, pair.distance);
        if (form == VISCOSITY_MONAGHAN_GINGOLD) {
            Lanes supports = 1 / targets.place.inverse_support + 1 / pair.inverse_support;
            speed = gingold_speed(approach, pair.distance, supports * half_h_per_support);
        }
        Lanes viscosity = (half_alpha * (own.sound_speed + other.sound_speed) + beta * speed) *
                          speed * (ours.balsara + theirs.balsara) / (own.density + other.density);
        if (expands)
            viscosity *= share_of_true_approach(approach, recession);
        if (shears)
            viscosity += 2 * pair_viscosity(&own, &other) *
                         shear_push(kernel.dimension, recession, per_distance) /
                         (own.density + other.density);

        Lanes own_slope = kernel_slope(&kernel, pair.distance, targets.place.inverse_support);
        Lanes other_slope = kernel_slope(&kernel, pair.distance, pair.inverse_support);
        Lanes own_push = own.own[PRESSURE_TERM] * own_slope;
        Lanes viscous_push = viscosity * (0.5F * (own_slope + other_slope));
        Lanes other_push = other.own[PRESSURE_TERM] * other_slope;
        Lanes push = (own_push + other_push) + viscous_push;
        forces.acceleration = vector_add_scaled(forces.acceleration,
                                                pair.mass * (push * per_distance), pair.separation);
        forces.heating -=
            pair.mass * (own_push * magnetic.own.gas_share + 0.5F * viscous_push) * recession;
        if (has_field) {
            Vector direction = vector_scaled(per_distance, pair.separation);
            add_magnetic_pair(&magnetic, candidates_of(group, round),
                              &(MagneticPair){pair.mass, direction, relative, recession, speed,
                                              (own.density + other.density) / 2,
                                              vector_scaled(own_push, direction),
                                              vector_scaled(other_push, direction)});
        }
    }
    if (has_field)
        finish_magnetic(state, hydro, &classic->magnetic, group, &own, &magnetic, &forces);
    finish_forces(state, hydro, group, &forces);
}

void LANES_NAME(classic_forces)(const State *state, const void *constants, const Group *group)
{
    const Hydro *hydro = constants;
    if (hydro->viscosity == VISCOSITY_RECONSTRUCTED)
        WITH_KERNEL(hydro->gradient_kernel, add_forces_of_form, state, constants, group,
                    VISCOSITY_RECONSTRUCTED, false);
    else if (hydro->viscosity == VISCOSITY_MONAGHAN_GINGOLD)
        WITH_KERNEL(hydro->gradient_kernel, add_forces_of_form, state, constants, group,
                    VISCOSITY_MONAGHAN_GINGOLD, false);
    else
        WITH_KERNEL(hydro->gradient_kernel, add_forces_of_form, state, constants, group,
                    VISCOSITY_SIGNAL_VELOCITY, false);
}

void LANES_NAME(classic_magnetic_forces)(const State *state, const void *constants,
                                         const Group *group)
{
    const Hydro *hydro = constants;
    WITH_KERNEL(hydro->gradient_kernel, add_forces_of_form, state, constants, group,
                hydro->viscosity, true);
}
