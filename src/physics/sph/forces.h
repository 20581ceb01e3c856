/* What the force passes of all schemes add up, and the step that it allows; for *.lanes.c files. */
#ifndef ASPHODEL_PHYSICS_SPH_FORCES_H
#define ASPHODEL_PHYSICS_SPH_FORCES_H

#include "physics/sph/record.h"

typedef struct {
    Vector acceleration;
    Lanes heating;
    Lanes signal_speed; /* the largest over the neighbors */
    Lanes ticks_left;   /* likewise */
} Forces;

/* What the speed between two particles adds to the signal speed of Monaghan (1997). */
typedef struct {
    float approach, motion;
} Signal;

static const Signal PLAIN_SIGNAL = {.approach = 3};

/* The quadratic viscosity has to stay stable. And where work turns into heat, the energy is kept
 * only if the steps are short and even on both sides of a shock, so any brisk motion counts. With
 * a magnetic field, larger errors are left anyway, and only a strong shock gains by it. */
INLINE Signal gas_signal(const Hydro *hydro, bool has_field)
{
    const float brisk = has_field ? 6 : 24;
    return (Signal){MAX(PLAIN_SIGNAL.approach, 1.5F * hydro->beta),
                    hydro->eos.type == EOS_IDEAL ? brisk : 0};
}

/* For each pair of a force pass. `recession` is the speed at which the two move apart. */
INLINE void note_signal(Forces *forces, const Signal *signal, const Targets *targets,
                        const Pair *pair, const Flow *own, const Flow *other, Lanes recession)
{
    Mask neighbors = are_neighbors(targets, pair);
    Lanes sound = own->sound_speed + other->sound_speed;
    Lanes beyond_slow = lanes_positive_part(signal->motion * lanes_abs(recession) - sound);
    Lanes speed = sound + signal->approach * lanes_positive_part(-recession) +
                  lanes_min(beyond_slow, 3 * sound);
    /* From beyond the target's support, a signal has farther to go. */
    speed /= lanes_max(pair->distance * targets->place.inverse_support, lanes_all(1));
    forces->signal_speed =
        lanes_select(neighbors, lanes_max(speed, forces->signal_speed), forces->signal_speed);
    forces->ticks_left = lanes_select(neighbors, lanes_max(other->ticks_left, forces->ticks_left),
                                      forces->ticks_left);
}

/* How fast two particles really close in. Those of an expanding box may do so in its coordinates
 * and still move apart, which is no shock. */
INLINE Lanes true_approach(Lanes hubble_rate, Lanes recession, Lanes distance)
{
    return lanes_positive_part(-recession - hubble_rate * distance);
}

/* In an expanding box, a shock's heat is paid for by the peculiar motion, which keeps the energy.
 * This share of the viscous push makes the heat that the true approach would. */
INLINE Lanes share_of_true_approach(Lanes approach, Lanes recession)
{
    return ratio_or_zero(approach, -recession);
}

/* Only the ideal gas keeps its heat. */
INLINE void add_heating(const State *state, const Hydro *hydro, const Group *group, Lanes heating)
{
    if (hydro->eos.type == EOS_IDEAL)
        add_to_column(next_rate_column(state, hydro->energy, 0), group, heating);
}

/* A physical viscosity acts along the line between the two, which keeps angular momentum (Monaghan
 * 2005; Lodato & Price 2010). Times pair_viscosity, and the sum of the kernel's slopes over that of
 * the densities, this is the push per unit mass. */
INLINE Lanes shear_push(int dimension, Lanes recession, Lanes per_distance)
{
    return (float)(-2 * (dimension + 2)) * (recession * per_distance);
}

INLINE Lanes pair_viscosity(const Flow *own, const Flow *other)
{
    return (unpack_shear_viscosity(own->ticks_left) + unpack_shear_viscosity(other->ticks_left)) /
           2;
}

INLINE void finish_forces(const State *state, const Hydro *hydro, const Group *group,
                          const Forces *forces)
{
    add_acceleration(state, group, forces->acceleration);
    add_heating(state, hydro, group, forces->heating);
    store_column(state->particles.neighbor_ticks_left, group,
                 (Lanes)((IntLanes)forces->ticks_left &
                         (hydro->shear_viscosity.column ? UPPER_HALF : UINT32_MAX)));
    add_to_column(state->particles.work, group,
                  2 * lanes_from_int(lanes_load_int(group->list_length)));
    Lanes step =
        hydro->courant * load_column(state->particles.support, group) / forces->signal_speed;
    limit_steps(state, group, step, hydro->courant_criterion);
}

#endif
