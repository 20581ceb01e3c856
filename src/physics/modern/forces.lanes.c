/* The forces of the modern scheme: pressure by corrected gradients, and dissipation that acts only
 * on what is left of a velocity difference beyond the linear flow. docs/modern.md has the formulas,
 * and physics/sph/links.h the reason for the many loops. */
#include "physics/mhd/terms.h"
#include "physics/modern/shear.h"
#include "physics/sph/links.h"

/* P / rho^2 where the pressure follows the density, as in a star, and P / (rho rho') where it does
 * not, as at a contact. The first keeps the force the gradient of an energy, and the second takes
 * away the contact's surface tension. */
INLINE Lanes pair_pressure(const Flow *own, const Flow *other)
{
    return lanes_median(own->own[FLOW_WORK] * own->own[VOLUME],
                        own->own[FLOW_WORK] * other->own[VOLUME],
                        other->own[FLOW_WORK] * own->own[VOLUME]);
}

/* Fixed for a group. */
typedef struct {
    Targets targets;
    Flow own;
    Slopes ours;
    Signal signal;
    Lanes hubble_rate;
    bool expands, shears, has_field;
} Setting;

/* Each loop has sums of its own. Shared ones would make the order of their terms depend on where
 * the stretches end, and so on the search. */
typedef struct {
    Vector own_pressure, other_pressure;
    Lanes compression; /* the heating by the first */
    Forces forces;     /* the dissipation, and what limits the step */
    ShearWork work;
    MagneticSums magnetic;
} Sums;

/* What the rest of a candidate's record adds to its Link. */
typedef struct {
    Vector relative;
    Lanes recession;
    Lanes sound, density;           /* the sums of both */
    Lanes own_push, other_push;     /* of each one's pressure, before the correction */
    Lanes own_smooth, other_smooth; /* the rates of strain along the line between them */
    Lanes shock;                    /* the sum of the switches */
    Lanes warmth;                   /* the target's internal energy less the candidate's */
    Lanes jump, coupling;
    Lanes shear_viscosity;
    Vector own_pressure, other_pressure; /* with a magnetic field: the corrected pushes */
} Contact;

INLINE void meet(const Setting *in, const uint32_t *candidates, const Link *link, Contact *contact,
                 Forces *forces)
{
    const Flow *own = &in->own, other = gather_flow(in->targets.records, candidates);
    contact->relative = vector_difference(own->velocity, other.velocity);
    contact->sound = own->sound_speed + other.sound_speed;
    contact->density = own->density + other.density;
    contact->own_push = pair_pressure(own, &other) * link->own_slope;
    contact->other_push = pair_pressure(&other, own) * link->other_slope;
    if (in->shears)
        contact->shear_viscosity = pair_viscosity(own, &other);
    note_step_end(forces, link->nearness, &other);
}

/* The moments' inverse times `direction`. */
INLINE Vector corrected(const Slopes *slopes, Vector direction)
{
    return symmetric_add_times(direction, slopes->matrices.correction, direction);
}

INLINE Lanes smooth_rate(const Slopes *slopes, Vector direction)
{
    return symmetric_along(slopes->matrices.strain, symmetric_probe(direction));
}

INLINE void push_by_own(const Setting *in, const Link *link, Contact *contact, Sums *sums)
{
    Vector along = corrected(&in->ours, link->direction);
    sums->own_pressure = vector_add_scaled(sums->own_pressure, contact->own_push, along);
    sums->compression = lanes_fma(-contact->own_push * sums->magnetic.own.gas_share,
                                  vector_dot(contact->relative, along), sums->compression);
    contact->recession = vector_dot(contact->relative, link->direction);
    contact->own_smooth = smooth_rate(&in->ours, link->direction);
    if (in->has_field)
        contact->own_pressure = vector_scaled(contact->own_push, along);
}

INLINE void push_by_other(const Setting *in, const uint32_t *candidates, const Link *link,
                          Contact *contact, Sums *sums)
{
    const Slopes theirs = gather_slopes(in->targets.records, candidates);
    Vector along = corrected(&theirs, link->direction);
    sums->other_pressure = vector_add_scaled(sums->other_pressure, contact->other_push, along);
    contact->other_smooth = smooth_rate(&theirs, link->direction);
    contact->shock = in->ours.shock + theirs.shock;
    contact->warmth = in->ours.energy - theirs.energy;
    if (in->has_field)
        contact->other_pressure = vector_scaled(contact->other_push, along);
}

/* The part of the recession that no smooth flow explains. That flow is van Leer's mean of what the
 * two strain rates predict (Frontiere, Raskin & Owen 2017), to within their rounding. */
INLINE Lanes velocity_jump(const Link *link, const Contact *contact)
{
    const float rounding = 0x1p-7F;
    Lanes a = contact->own_smooth, b = contact->other_smooth;
    Lanes half = lanes_or_zero(lanes_less(lanes_all(0), a * b), link->distance * (a * b) / (a + b));
    return contact->recession -
           lanes_median(2 * (1 - rounding) * half, 2 * (1 + rounding) * half, contact->recession);
}

/* Wadsley et al. (2008): driven by velocities, so gas at rest conducts nothing. A jump far below
 * the sound speed is noise, and counts for a fifth. */
INLINE Lanes mixing_speed(Lanes jump, Lanes sound_speed, Lanes approach)
{
    const float least_share = 0.2F;
    Lanes share = lanes_min(least_share + ratio_or_zero(2 * jump, sound_speed), lanes_all(1));
    return share * lanes_min(jump, sound_speed + approach);
}

/* Returns the part of the approach that it takes for a shock. */
INLINE Lanes dissipate(const Modern *modern, const Setting *in, const Link *link,
                       const Contact *contact, Sums *sums)
{
    const Hydro *hydro = &modern->hydro;
    const Lanes recession = contact->recession, jump = contact->jump, coupling = contact->coupling;
    const Lanes sound_speed = contact->sound / 2;
    Lanes approach = true_approach(in->hubble_rate, recession, link->distance);
    Lanes impact = lanes_min(lanes_positive_part(-jump), approach), noise_speed = sound_speed;
    Lanes braking =
        lanes_fma(lanes_all(hydro->beta), impact, hydro->alpha / 2 * contact->shock * sound_speed) *
        impact;
    if (in->expands) {
        braking *= share_of_true_approach(approach, recession);
        /* Where the expansion outruns sound, there is no noise to damp, and gas is so cold that
         * any heat would show. */
        noise_speed = lanes_positive_part(sound_speed - in->hubble_rate * link->distance);
    }
    Lanes push = coupling * lanes_fma(-modern->damping * noise_speed, jump, braking);
    if (in->shears) {
        Lanes unit_push =
            coupling * shear_push(hydro->kernel.dimension, recession, link->per_distance);
        Lanes smooth = contact->own_smooth * link->distance;
        sums->work.per_viscosity -= unit_push * smooth;
        sums->work.artificial -= push * smooth;
        push += contact->shear_viscosity * unit_push;
    }
    Lanes conduction = modern->conduction * coupling * contact->warmth *
                       mixing_speed(lanes_abs(jump), sound_speed, approach);
    sums->forces.acceleration = vector_add_scaled(sums->forces.acceleration, push, link->direction);
    sums->forces.heating -= lanes_fma(push, recession / 2, conduction);
    return impact;
}

INLINE void add_stretch(const Modern *modern, const Setting *in, int first, Sums *sums)
{
    const Group *group = in->targets.group;
    const int count = rounds_in_stretch(group, first);
    Link links[STRETCH];
    Contact contacts[STRETCH];
    Lanes impacts[STRETCH];
    link_stretch(&modern->hydro.gradient_kernel, &in->targets, first, links);
    for (int k = 0; k < count; k++)
        meet(in, candidates_of(group, first + k), &links[k], &contacts[k], &sums->forces);
    for (int k = 0; k < count; k++)
        push_by_own(in, &links[k], &contacts[k], sums);
    for (int k = 0; k < count; k++)
        push_by_other(in, candidates_of(group, first + k), &links[k], &contacts[k], sums);
    for (int k = 0; k < count; k++) {
        Contact *contact = &contacts[k];
        contact->jump = velocity_jump(&links[k], contact);
        contact->coupling = (links[k].own_slope + links[k].other_slope) / contact->density;
        note_signal(&sums->forces, &in->signal, links[k].nearness, contact->sound,
                    contact->recession);
    }
    for (int k = 0; k < count; k++)
        impacts[k] = dissipate(modern, in, &links[k], &contacts[k], sums);
    for (int k = 0; k < count && in->has_field; k++) {
        const Contact *contact = &contacts[k];
        add_magnetic_pair(&sums->magnetic, candidates_of(group, first + k),
                          &(MagneticPair){links[k].direction, contact->relative, contact->recession,
                                          impacts[k], contact->density / 2, contact->own_pressure,
                                          contact->other_pressure});
    }
}

INLINE void add_forces(const State *state, const Modern *modern, const Group *group, bool has_field)
{
    const Hydro *hydro = &modern->hydro;
    const Setting in = {.targets = targets_of(state, group),
                        .own = gather_flow(group->records, group->own_offset),
                        .ours = gather_slopes(group->records, group->own_offset),
                        .signal = gas_signal(hydro, has_field),
                        .hubble_rate = lanes_all((float)state->frame.rate),
                        .expands = state->frame.rate != 0,
                        .shears = hydro->shear_viscosity.column,
                        .has_field = has_field};
    Sums sums = {.magnetic = magnetic_sums(has_field, group->records + MODERN_FLOATS, group)};
    for (int first = 0; first < group->rounds; first += STRETCH)
        add_stretch(modern, &in, first, &sums);
    sums.forces.acceleration =
        vector_sum(vector_sum(sums.own_pressure, sums.other_pressure), sums.forces.acceleration);
    sums.forces.heating += sums.compression;
    if (has_field)
        finish_magnetic(state, hydro, &modern->magnetic, group, &in.own, &sums.magnetic,
                        &sums.forces);
    finish_forces(state, hydro, group, &sums.forces);
    if (in.shears)
        note_shear_work(state, hydro, group, in.ours.matrices.strain, &sums.work);
}

void LANES_NAME(modern_forces)(const State *state, const void *constants, const Group *group)
{
    add_forces(state, constants, group, false);
}

void LANES_NAME(modern_magnetic_forces)(const State *state, const void *constants,
                                        const Group *group)
{
    add_forces(state, constants, group, true);
}
