#include "physics/cooling/radiative.h"

#include <float.h>

#include "base/lanes.h"

/* A step as the gas itself sees it, whatever the frame: in physical values, and in the internal
 * units of a scale of 1. */
typedef struct {
    Parcel gas; /* its work includes what the frame's expansion takes */
    double energy;
    /* What is radiated in a step counts for less at its end, by the scale's `growth`. The time is
     * shorter by as much, which leaves an equilibrium where it is. */
    double time, growth;
    double floor;
    double per_energy; /* from an energy at its end to one in the frame's units */
} PhysicalStep;

/* That which begins now, or if `step` is negative, ends now. Its `work` is in the frame's units. */
INLINE PhysicalStep physical_step(const State *state, const Radiative *cooling, size_t i,
                                  double work, double step)
{
    const Hydro *hydro = &cooling->hydro;
    const Frame *frame = &state->frame;
    double growth = 1 + frame->rate * fabs(step);
    double first = step < 0 ? frame->scale / growth : frame->scale, last = first * growth;
    double energy = double_column(state, hydro->energy, 0)[i];
    double density = shepard_density(
        state, hydro, i, predict_per_volume(state, hydro->density, 0, i, (float)(step / 2)));
    PhysicalStep physical = {{density, metallicity_of(&cooling->metals, state, i), work},
                             energy,
                             fabs(step),
                             growth,
                             state->least[hydro->energy.index].floor,
                             last * last};
    if (frame->rate == 0)
        return physical;
    double middle = sqrt(first * last);
    physical.gas.density /= middle * middle * middle;
    physical.gas.work =
        (work - energy * frame->rate * (1 + growth)) / (first * first * physical.per_energy);
    physical.energy /= first * first;
    physical.time *= first * first;
    physical.floor /= frame->scale * frame->scale;
    return physical;
}

INLINE double energy_after(const Radiative *cooling, const Parcel *gas, double energy, double step)
{
    if (!cooling->table.rows)
        return curve_advance(&cooling->curve, gas, energy, step, false);
    energy = without_cooling(energy, gas->work * step);
    return energy > cooling->curve.floor
               ? townsend_cool(&cooling->table, &cooling->curve, energy, gas->density * step)
               : energy;
}

/* The Courant condition has seen only the sound speed at the start of the next step. Where heating
 * would more than double the energy in that step, it has to hold at the end too. */
INLINE void limit_by_heating(const State *state, const Radiative *cooling, size_t i,
                             const Parcel *gas, double energy)
{
    const Hydro *hydro = &cooling->hydro;
    const Curve *curve = &cooling->curve;
    /* No gas is heated faster than the coldest. */
    double gain = gain_at(curve->nodes, gas);
    double scale = state->frame.scale, per_step = scale * scale;
    double step = MIN(state->particles.step_limit[i], FLT_MAX) * per_step;
    if (!(gain * step > energy) ||
        (2 * energy > curve->floor && line_at(curve, gas, 2 * energy).rate <= 0))
        return;
    double then = curve_advance(curve, gas, energy, step, true);
    if (then <= 2 * energy)
        return;
    /* The condition is that step^2 u stays below this; signals travel at twice the sound speed. */
    double reach = hydro->courant * state->particles.support[i] / 2 * scale;
    double most = reach * reach / (hydro->eos.sound_index * (hydro->eos.gamma - 1));
    /* Either is safe: u grows neither beyond `then` nor faster than by `gain`. */
    limit_step(&state->particles, i,
               (float)(MAX(sqrt(most / then), portable_cbrt(most / gain)) / per_step),
               hydro->courant_criterion);
}

void LANES_NAME(forecast_cooling)(const State *state, const void *constants, size_t i)
{
    const Radiative *cooling = constants;
    const Field field = cooling->hydro.energy;
    double step =
        ticks_as_double(state->particles.step_end[i] - state->clock.now) * state->clock.tick;
    const PhysicalStep next =
        physical_step(state, cooling, i, float_column(state, cooling->work, 0)[i], step);
    double then = curve_advance(&cooling->curve, &next.gas, next.energy, next.time, true);
    rate_column(state, field, 0)[i] =
        (float)((MAX(then, next.floor) * next.per_energy - double_column(state, field, 0)[i]) *
                (1 / step));
}

void LANES_NAME(finish_cooling)(const State *state, const void *constants, size_t i)
{
    const Radiative *cooling = constants;
    const Field field = cooling->hydro.energy;
    float *last_work = &float_column(state, cooling->work, 0)[i],
          fresh = next_rate_column(state, field, 0)[i];
    double work = ((double)*last_work + fresh) / 2, step = time_since_update(state, i);
    /* The kick reports it. */
    if (!isfinite(work))
        return;
    *last_work = fresh;
    /* It leaves the kick nothing to add. */
    rate_column(state, field, 0)[i] = -fresh;
    PhysicalStep last = physical_step(state, cooling, i, work, -step);
    double now = last.energy;
    if (step > 0) {
        now = MAX(energy_after(cooling, &last.gas, last.energy, last.time), last.floor);
        double_column(state, cooling->radiated, 0)[i] +=
            ((last.energy - now) + last.gas.work * last.time) * last.growth;
        double_column(state, field, 0)[i] = now * last.per_energy;
    }
    last.gas.work = 0;
    limit_by_heating(state, cooling, i, &last.gas, now);
}

void LANES_NAME(limit_first_step)(const State *state, const void *constants, size_t i)
{
    const double share_of_cooling_time = 0.25, slight_mach_number = 0.004;
    const Radiative *cooling = constants;
    const PhysicalStep now = physical_step(state, cooling, i, 0, 0);
    double energy = double_column(state, cooling->hydro.energy, 0)[i], squared = 0;
    double rate = now.energy > cooling->curve.floor
                      ? line_at(&cooling->curve, &now.gas, now.energy).rate *
                            (now.per_energy * now.per_energy)
                      : 0;
    for (int axis = 0; axis < 3; axis++) {
        double acceleration = state->particles.next_acceleration[axis][i];
        squared += acceleration * acceleration;
    }
    if (rate < 0 && squared > 0)
        limit_step(&state->particles, i,
                   (float)MAX(share_of_cooling_time * energy / -rate,
                              slight_mach_number * sqrt(energy / squared)),
                   cooling->first_step_criterion);
}
