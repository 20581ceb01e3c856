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

/* 1 / r, which is merely huge for a particle with itself. */
INLINE Lanes capped_inverse(Lanes distance)
{
    return 1 / lanes_max(distance, lanes_all(0x1p-60F));
}

/* The share of a signal's speed that counts, and 0 for a candidate that is no neighbor. From beyond
 * the target's support, a signal has farther to go. */
INLINE Lanes nearness_of(const Targets *targets, const Pair *pair, Lanes per_distance)
{
    Lanes support = 1 / targets->place.inverse_support;
    return lanes_or_zero(are_neighbors(targets, pair),
                         lanes_min(support * per_distance, lanes_all(1)));
}

/* `sound` is the sum of both sound speeds, and `recession` the speed at which the two move apart.
 */
INLINE void note_signal(Forces *forces, const Signal *signal, Lanes nearness, Lanes sound,
                        Lanes recession)
{
    Lanes beyond_slow = lanes_fma(lanes_all(signal->motion), lanes_abs(recession), -sound);
    Lanes speed =
        lanes_fma(lanes_all(-signal->approach), lanes_min(recession, lanes_all(0)), sound) +
        lanes_min(lanes_positive_part(beyond_slow), 3 * sound);
    forces->signal_speed = lanes_max(speed * nearness, forces->signal_speed);
}

INLINE void note_step_end(Forces *forces, Lanes nearness, const Flow *other)
{
    forces->ticks_left = lanes_max(
        lanes_or_zero(lanes_less(lanes_all(0), nearness), other->ticks_left), forces->ticks_left);
}

/* How fast two particles really close in. Those of an expanding box may do so in its coordinates
 * and still move apart, which is no shock. */
INLINE Lanes true_approach(Lanes hubble_rate, Lanes recession, Lanes distance)
{
    return lanes_positive_part(lanes_fma(-hubble_rate, distance, -recession));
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
