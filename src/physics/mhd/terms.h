/* The magnetic terms that the force pass of a gas scheme adds up; for *.lanes.c files. They use the
 * scheme's own gradient, so that the work of the stress is what the induction equation takes from
 * the field. docs/mhd.md has the formulas. */
#ifndef ASPHODEL_PHYSICS_MHD_TERMS_H
#define ASPHODEL_PHYSICS_MHD_TERMS_H

#include "physics/mhd/record.h"
#include "physics/sph/forces.h"

typedef struct {
    const float *added; /* see gather_magnetization */
    Magnetization own;
    Vector tension;
    Lanes monopoles;  /* -div B / rho, as the tension has it */
    Lanes divergence; /* div B / rho, from differences */
    Vector induction;
    Lanes heating, diffusion_rate;
    Vector net_difference;
    Lanes gross_difference, weight;
} MagneticSums;

/* Without a field, the gas has all of the pressure, and there is nothing to add. */
INLINE MagneticSums magnetic_sums(bool has_field, const float *added, const Group *group)
{
    return (MagneticSums){.added = added,
                          .own = has_field ? gather_magnetization(added, group->own_offset)
                                           : (Magnetization){.gas_share = lanes_all(1)}};
}

/* One pair of a scheme. The pushes are what the pressure of each partner accelerates the target
 * by, per unit of the other's mass. */
typedef struct {
    Lanes mass;
    Vector direction, relative; /* target minus candidate */
    Lanes recession;
    Vector own_push, other_push;
} MagneticPair;

/* Price et al. (2018): the speed across the line between the two. */
INLINE Lanes resistive_speed(const MagneticPair *pair)
{
    return vector_length(vector_add_scaled(pair->relative, -pair->recession, pair->direction));
}

INLINE void add_magnetic_pair(MagneticSums *sums, const uint32_t *candidates,
                              const MagneticPair *pair)
{
    const Magnetization theirs = gather_magnetization(sums->added, candidates);
    const Magnetization *own = &sums->own, *other = &theirs;
    Vector own_gradient = vector_scaled(pair->mass * own->per_pressure, pair->own_push);
    Vector other_gradient = vector_scaled(pair->mass * other->per_pressure, pair->other_push);
    Lanes own_flux = vector_dot(own->field, own_gradient);
    Lanes other_flux = vector_dot(other->field, other_gradient);
    Vector difference = vector_difference(own->field, other->field);
    sums->tension = vector_add_scaled(sums->tension, other_flux, difference);
    sums->monopoles += own_flux + other_flux;
    sums->divergence += vector_dot(difference, own_gradient);

    Lanes weight = vector_dot(vector_sum(own_gradient, other_gradient), pair->direction);
    Lanes diffusion =
        resistive_speed(pair) * weight * (0.5F * lanes_max(own->roughness, other->roughness));
    Vector change = vector_scaled(own_flux, pair->relative);
    change = vector_add_scaled(change, own->psi, own_gradient);
    change = vector_add_scaled(change, other->psi, other_gradient);
    sums->induction =
        vector_sum(sums->induction, vector_add_scaled(change, -diffusion, difference));
    sums->heating += diffusion * vector_dot(difference, difference);
    sums->diffusion_rate += diffusion;
    sums->net_difference = vector_add_scaled(sums->net_difference, weight, difference);
    sums->gross_difference += weight * vector_dot(difference, difference);
    sums->weight += weight;
}

/* The share of the force on the field's false monopoles that stays. It keeps momentum, but would
 * clump the particles where the field's pressure is the higher (Borve, Omang & Trulsen 2001). It is
 * 0 up to a plasma beta of 2, and 1 from 10 on. */
INLINE Lanes conserving_share(Lanes gas_share)
{
    Lanes beta = gas_share / lanes_max(1 - gas_share, lanes_all(0.01F));
    return lanes_min(lanes_positive_part((beta - 2) / 8), lanes_all(1));
}

/* Before finish_forces. The cleaning is that of Tricco, Price & Bate (2016). */
INLINE void finish_magnetic(const State *state, const Hydro *hydro, const Magnetic *magnetic,
                            const Group *group, Lanes density, const MagneticSums *sums,
                            Forces *forces)
{
    const float longest_diffusion = 0.4F;
    const Magnetization *own = &sums->own;
    Vector tension = vector_add_scaled(
        sums->tension,
        -lanes_max(conserving_share(own->gas_share), lanes_all(magnetic->tune[7])) *
            sums->monopoles,
        own->field);
    forces->acceleration = vector_sum(forces->acceleration, tension);
    add_to_column(next_rate_column(state, magnetic->per_density, 0), group, sums->induction.x);
    add_to_column(next_rate_column(state, magnetic->per_density, 1), group, sums->induction.y);
    add_to_column(next_rate_column(state, magnetic->per_density, 2), group, sums->induction.z);
    limit_steps(state, group, longest_diffusion / lanes_abs(sums->diffusion_rate * density),
                magnetic->criterion);

    Lanes h = load_column(state->particles.support, group) / (float)hydro->kernel.kappa;
    Lanes root = lanes_sqrt(density), speed = own->cleaning_speed;
    Lanes cleaning = ratio_or_zero(own->psi, speed * root),
          decay = magnetic->tune[2] * cleaning * speed / h;
    add_to_column(next_rate_column(state, magnetic->cleaning, 0), group,
                  -speed * root * sums->divergence - decay);
    forces->heating += sums->heating / 2 + cleaning * decay;
    store_field(state, magnetic->cleaning_speed, group, magnetic->tune[1] * forces->signal_speed);
    store_field(state, magnetic->divergence, group,
                ratio_or_zero(h * sums->divergence * density, vector_length(own->field)));
    Lanes net = lanes_sqrt(ratio_or_zero(vector_dot(sums->net_difference, sums->net_difference),
                                         sums->weight * sums->gross_difference));
    Lanes steep = lanes_sqrt(
        ratio_or_zero(sums->gross_difference, sums->weight * vector_dot(own->field, own->field)));
    store_field(state, magnetic->roughness, group,
                lanes_min(magnetic->tune[3] + magnetic->tune[4] * net + magnetic->tune[5] * steep,
                          lanes_all(magnetic->tune[6])));
}

#endif
