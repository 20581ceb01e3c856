/* The magnetic terms that the force pass of a gas scheme adds up; for *.lanes.c files. They use the
 * scheme's own gradient, so that the work of the tension is what the induction equation takes from
 * the field. docs/mhd.md has the formulas. */
#ifndef ASPHODEL_PHYSICS_MHD_TERMS_H
#define ASPHODEL_PHYSICS_MHD_TERMS_H

#include "physics/mhd/record.h"
#include "physics/mhd/switches.h"
#include "physics/sph/forces.h"

typedef struct {
    const float *added; /* see gather_magnetization */
    Magnetization own;
    Vector acceleration, induction;
    Lanes monopoles;  /* -div B / rho, as the tension has it */
    Lanes divergence; /* div B / rho, from differences */
    Lanes swelling;   /* div v / rho */
    Lanes heating;    /* twice that of the dissipation */
    Lanes diffusion, impact;
    Differences differences;
} MagneticSums;

/* Without a field, the gas has all of the pressure, and there is nothing to add. */
INLINE MagneticSums magnetic_sums(bool has_field, const float *added, const Group *group)
{
    return (MagneticSums){.added = added,
                          .own = has_field ? gather_magnetization(added, group->own_offset)
                                           : (Magnetization){.gas_share = lanes_all(1)}};
}

/* One pair of a scheme. */
typedef struct {
    Vector direction, relative; /* target minus candidate */
    Lanes recession;
    Lanes impact;  /* the part of the approach that the viscosity takes for a shock */
    Lanes density; /* the mean */
    /* What the pressure of each partner accelerates the target by. */
    Vector own_push, other_push;
} MagneticPair;

/* Resistivity follows the speed across the line between the two (Price et al. 2018), as far as the
 * field is rough. A shock is widened by a resistivity and a viscosity of one size. */
INLINE void add_dissipation(MagneticSums *sums, const Magnetization *other,
                            const MagneticPair *pair, Vector difference, Lanes weight)
{
    Lanes squared = vector_dot(difference, difference);
    Lanes motion = vector_dot(pair->relative, pair->relative);
    Lanes across = lanes_sqrt(lanes_positive_part(motion - pair->recession * pair->recession));
    Lanes widening = (sums->own.widening + other->widening) / 2;
    Lanes diffusion =
        weight * (lanes_max(sums->own.roughness, other->roughness) * across + widening);
    Lanes drag = weight * widening * pair->density;
    sums->induction = vector_add_scaled(sums->induction, -diffusion, difference);
    sums->acceleration = vector_add_scaled(sums->acceleration, -drag, pair->relative);
    sums->heating += diffusion * squared + drag * motion;
    sums->diffusion += diffusion;

    Differences *differences = &sums->differences;
    differences->weight += weight;
    differences->net = vector_add_scaled(differences->net, weight, difference);
    differences->squared += weight * squared;
    sums->impact += weight * pair->impact;
}

INLINE void add_magnetic_pair(MagneticSums *sums, const uint32_t *candidates,
                              const MagneticPair *pair)
{
    const Magnetization other = gather_magnetization(sums->added, candidates), *own = &sums->own;
    Vector own_gradient = vector_scaled(own->per_pressure, pair->own_push);
    Vector other_gradient = vector_scaled(other.per_pressure, pair->other_push);
    Lanes own_flux = vector_dot(own->field, own_gradient);
    Lanes other_flux = vector_dot(other.field, other_gradient);
    Vector difference = vector_difference(own->field, other.field);
    sums->acceleration = vector_add_scaled(sums->acceleration, other_flux, difference);
    sums->monopoles += own_flux + other_flux;
    sums->divergence += vector_dot(difference, own_gradient);
    sums->swelling += vector_dot(pair->relative, own_gradient);

    Vector change = vector_scaled(own_flux, pair->relative);
    change = vector_add_scaled(change, own->psi, own_gradient);
    change = vector_add_scaled(change, other.psi, other_gradient);
    sums->induction = vector_sum(sums->induction, change);
    add_dissipation(sums, &other, pair, difference,
                    vector_dot(vector_sum(own_gradient, other_gradient), pair->direction) / 2);
}

/* A corrected gradient takes the settling of disordered particles for an expansion, which the
 * summed density does not share. In any sheared flow, the field would grow by that `excess` of
 * div v / rho, and the work of its pressure would end as heat that nothing has paid for. Returns
 * the heating that takes this back, as far as the gas can bear it. */
INLINE Lanes finish_induction(const State *state, const Magnetic *magnetic, const Group *group,
                              const MagneticSums *sums, Lanes excess)
{
    const float most_gas_pressures = 2;
    const Magnetization *own = &sums->own;
    const Lanes field[] = {own->field.x, own->field.y, own->field.z};
    const Lanes rate[] = {sums->induction.x, sums->induction.y, sums->induction.z};
    const int dimension = state->box.dimension;
    for (int axis = 0; axis < 3; axis++)
        add_to_column(next_rate_column(state, magnetic->per_density, axis), group,
                      axis < dimension ? rate[axis] - field[axis] * excess / (float)dimension
                                       : rate[axis]);
    return -excess *
           lanes_min(vector_dot(own->field, own->field) / 2,
                     most_gas_pressures * ratio_or_zero(own->gas_share, own->per_pressure));
}

/* Tricco, Price & Bate (2016). The waves are as fast as the step allows. Returns the heating by
 * their damping. */
INLINE Lanes finish_cleaning(const State *state, const Magnetic *magnetic, const Group *group,
                             const MagneticSums *sums, const Flow *flow, Lanes h,
                             Lanes signal_speed)
{
    const float damping = 0.7F;
    Lanes speed =
        cleaning_speed(flow->sound_speed, load_field(state, magnetic->signal_speed, group));
    Lanes scale = speed * lanes_sqrt(flow->density);
    Lanes cleaning = ratio_or_zero(sums->own.psi, scale), decay = damping * cleaning * speed / h;
    add_to_column(next_rate_column(state, magnetic->cleaning, 0), group,
                  -scale * sums->divergence - decay);
    store_field(state, magnetic->signal_speed, group, signal_speed);
    return cleaning * decay;
}

/* For the next step. The widening fades over some crossings of the kernel, behind a shock. */
INLINE void set_widening(const State *state, const Magnetic *magnetic, const Group *group,
                         const MagneticSums *sums, const Flow *flow, Lanes h, Lanes monopoles)
{
    const float fading = 0.5F;
    const Lanes fast_speed = flow->sound_speed;
    const ShockSigns signs = {
        h * lanes_positive_part(-load_column(state->particles.expansion, group)),
        ratio_or_zero(sums->impact, sums->differences.weight), fast_speed * monopoles};
    Lanes faded =
        sums->own.widening / (1 + fading * times_since_update(state, group) * fast_speed / h);
    store_field(state, magnetic->widening, group,
                lanes_max(widening_speed(&signs, sums->own.gas_share, fast_speed), faded));
}

/* Before finish_forces. `flow` is the targets'. */
INLINE void finish_magnetic(const State *state, const Hydro *hydro, const Magnetic *magnetic,
                            const Group *group, const Flow *flow, const MagneticSums *sums,
                            Forces *forces)
{
    const float longest_diffusion = 0.4F;
    const Magnetization *own = &sums->own;
    Lanes h = load_column(state->particles.support, group) / (float)hydro->kernel.kappa;
    Lanes per_strength = ratio_or_zero(h * flow->density, vector_length(own->field));
    Lanes monopoles = lanes_abs(sums->monopoles) * per_strength;
    Lanes excess = sums->swelling - load_column(state->particles.expansion, group) / flow->density;
    forces->acceleration = vector_add_scaled(
        vector_sum(forces->acceleration, sums->acceleration),
        -conserving_share(own->gas_share, monopoles) * sums->monopoles, own->field);
    forces->heating += sums->heating / 2 + finish_induction(state, magnetic, group, sums, excess) +
                       finish_cleaning(state, magnetic, group, sums, flow, h, forces->signal_speed);
    limit_steps(state, group, longest_diffusion / lanes_abs(sums->diffusion * flow->density),
                magnetic->criterion);

    store_field(state, magnetic->divergence, group, sums->divergence * per_strength);
    store_field(state, magnetic->variation, group,
                lanes_sqrt(ratio_or_zero(sums->differences.squared, sums->differences.weight)));
    store_field(state, magnetic->roughness, group, roughness_of(&sums->differences));
    /* The error is above all one of the heat, which no other gas keeps. */
    if (hydro->eos.type == EOS_IDEAL)
        set_widening(state, magnetic, group, sums, flow, h, monopoles);
}

#endif
