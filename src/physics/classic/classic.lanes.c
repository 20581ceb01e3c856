/* The scheme of Springel & Hernquist (2002), in terms of the internal energy, with a constant
 * artificial viscosity under Balsara's switch. docs/equations.md has the formulas. */
#include "physics/classic/record.h"
#include "physics/mhd/terms.h"
#include "physics/sph/links.h"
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

    /* In two loops, for the reason that physics/sph/links.h gives. */
    KeptPair *kept = group->scratch;
    for (KeptPair *pair = kept; pair < kept + group->rounds; pair++)
        pair->mass *= inverse_distance(pair->distance) *
                      kernel_shape(&kernel, pair->distance * solution.inverse_support).slope;
    Lanes divergence = {0};
    Vector curl = {{0}, {0}, {0}};
    for (int round = 0; round < group->rounds; round++) {
        Vector relative = vector_difference(
            own.velocity, gather_velocity(targets.records, candidates_of(group, round)));
        Vector lever = vector_scaled(kept[round].mass, kept[round].separation);
        divergence += vector_dot(relative, lever);
        curl = vector_sum(curl, vector_cross(relative, lever));
    }
    Lanes scale = kernel_value_scale(&kernel, solution.inverse_support) / solution.density *
                  solution.inverse_support * solution.grad_h;
    divergence = without_negative_zero(divergence * scale);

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

/* What the flow of a candidate adds to its Link. */
typedef struct {
    Vector relative;
    Lanes recession;
    Lanes sound, density; /* the sums of both */
    Lanes pressure_term;
    ViscosityTerm viscosity;
    Lanes shear_viscosity;
} Contact;

/* Fixed for a group. */
typedef struct {
    Targets targets;
    Flow own;
    ViscosityForm form;
    Lanes hubble_rate;
    bool expands, shears, has_field;
} Setting;

INLINE void meet(const Setting *in, const uint32_t *candidates, const Link *link, Contact *contact,
                 Forces *forces)
{
    const Flow *own = &in->own, other = gather_flow(in->targets.records, candidates);
    Vector relative = vector_difference(own->velocity, other.velocity);
    contact->recession = vector_dot(relative, link->direction);
    contact->sound = own->sound_speed + other.sound_speed;
    contact->density = own->density + other.density;
    contact->pressure_term = other.own[PRESSURE_TERM];
    contact->viscosity = viscosity_term(&other, in->form);
    if (in->shears)
        contact->shear_viscosity = pair_viscosity(own, &other);
    if (in->has_field)
        contact->relative = relative;
    note_step_end(forces, link->nearness, &other);
}

/* The approach that the viscosity brakes. */
INLINE Lanes impact_of(const Kernel *kernel, const Setting *in, const Link *link,
                       const Contact *contact)
{
    Lanes smooth_rate = in->hubble_rate;
    /* What both partners' compression explains is no shock. */
    if (in->form == VISCOSITY_RECONSTRUCTED)
        smooth_rate = lanes_max(
            lanes_min(viscosity_term(&in->own, in->form).shrinking, contact->viscosity.shrinking),
            smooth_rate);
    Lanes approach = true_approach(smooth_rate, contact->recession, link->distance);
    if (in->form != VISCOSITY_MONAGHAN_GINGOLD)
        return approach;
    Lanes supports = 1 / in->targets.place.inverse_support + 1 / link->other_inverse_support;
    return gingold_speed(approach, link->distance, supports * (float)(0.5 / kernel->kappa));
}

INLINE Lanes viscous_push_of(const Hydro *hydro, const Setting *in, const Link *link,
                             const Contact *contact, Lanes impact)
{
    const Lanes recession = contact->recession;
    Lanes coupling = (link->own_slope + link->other_slope) / contact->density;
    Lanes balsara = viscosity_term(&in->own, in->form).balsara + contact->viscosity.balsara;
    Lanes braking =
        lanes_fma(lanes_all(hydro->beta / 2), impact, hydro->alpha / 4 * contact->sound) *
        (impact * balsara);
    if (in->expands)
        braking *= share_of_true_approach(true_approach(in->hubble_rate, recession, link->distance),
                                          recession);
    if (in->shears)
        braking += contact->shear_viscosity *
                   shear_push(hydro->kernel.dimension, recession, link->per_distance);
    return coupling * braking;
}

INLINE void add_forces_of_form(const State *state, const Classic *classic, const Group *group,
                               ViscosityForm form, bool has_field)
{
    const Hydro *hydro = &classic->hydro;
    const Kernel *kernel = &hydro->gradient_kernel;
    const Setting in = {.targets = targets_of(state, group),
                        .own = gather_flow(group->records, group->own_offset),
                        .form = form,
                        .hubble_rate = lanes_all((float)state->frame.rate),
                        .expands = state->frame.rate != 0,
                        .shears = hydro->shear_viscosity.column,
                        .has_field = has_field};
    const Signal signal = gas_signal(hydro, has_field);
    Forces forces = {.heating = {0}};
    MagneticSums magnetic = magnetic_sums(has_field, group->records + CLASSIC_FLOATS, group);
    for (int first = 0; first < group->rounds; first += STRETCH) {
        const int count = rounds_in_stretch(group, first);
        Link links[STRETCH];
        Contact contacts[STRETCH];
        link_stretch(kernel, &in.targets, first, links);
        for (int k = 0; k < count; k++)
            meet(&in, candidates_of(group, first + k), &links[k], &contacts[k], &forces);
        for (int k = 0; k < count; k++) {
            const Link *link = &links[k];
            const Contact *contact = &contacts[k];
            note_signal(&forces, &signal, link->nearness, contact->sound, contact->recession);
            Lanes impact = impact_of(kernel, &in, link, contact);
            Lanes viscous_push = viscous_push_of(hydro, &in, link, contact, impact);
            Lanes own_push = in.own.own[PRESSURE_TERM] * link->own_slope;
            Lanes other_push = contact->pressure_term * link->other_slope;
            forces.acceleration = vector_add_scaled(
                forces.acceleration, (own_push + other_push) + viscous_push, link->direction);
            Lanes work =
                lanes_fma(lanes_all(0.5F), viscous_push, own_push * magnetic.own.gas_share);
            forces.heating = lanes_fma(-work, contact->recession, forces.heating);
            if (has_field)
                add_magnetic_pair(&magnetic, candidates_of(group, first + k),
                                  &(MagneticPair){link->direction, contact->relative,
                                                  contact->recession, impact, contact->density / 2,
                                                  vector_scaled(own_push, link->direction),
                                                  vector_scaled(other_push, link->direction)});
        }
    }
    if (has_field)
        finish_magnetic(state, hydro, &classic->magnetic, group, &in.own, &magnetic, &forces);
    finish_forces(state, hydro, group, &forces);
}

void LANES_NAME(classic_forces)(const State *state, const void *constants, const Group *group)
{
    const Hydro *hydro = constants;
    if (hydro->viscosity == VISCOSITY_RECONSTRUCTED)
        add_forces_of_form(state, constants, group, VISCOSITY_RECONSTRUCTED, false);
    else if (hydro->viscosity == VISCOSITY_MONAGHAN_GINGOLD)
        add_forces_of_form(state, constants, group, VISCOSITY_MONAGHAN_GINGOLD, false);
    else
        add_forces_of_form(state, constants, group, VISCOSITY_SIGNAL_VELOCITY, false);
}

void LANES_NAME(classic_magnetic_forces)(const State *state, const void *constants,
                                         const Group *group)
{
    const Hydro *hydro = constants;
    add_forces_of_form(state, constants, group, hydro->viscosity, true);
}
