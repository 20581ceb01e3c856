#include "physics/star_formation/schmidt.h"

#include "base/lanes.h"
#include "base/portable_math.h"
#include "base/random.h"

/* Of the gas that turns into stars in one step, so that their feedback comes in time. */
static const double MOST_SHARE = 0.01;

void LANES_NAME(choose_stars)(const State *state, const void *constants, size_t i)
{
    const Schmidt *law = constants;
    const Particles *particles = &state->particles;
    particles->flags[i] &= (uint16_t)~FLAG_BECOMES_STAR;
    double density = float_column(state, law->density, 0)[i];
    double *energy = &double_column(state, law->energy, 0)[i];
    if (!(density > law->least_density && *energy < law->most_energy) ||
        particles->flags[i] & FLAG_REMOVE)
        return;
    double rate = law->rate_factor * sqrt(density);
    limit_step(particles, i, (float)(MOST_SHARE / rate), law->criterion);
    double share = rate * ((double)particles->ended_ticks[i] * state->clock.tick);
    Random random = random_at_time(law->seed, particles->id[i], state->time);
    double draw = random_uniform(&random);
    /* The first test nearly always spares the exponential. */
    if (draw >= share || draw >= 1 - portable_exp(-share))
        return;

    particles->flags[i] |= FLAG_BECOMES_STAR;
    double_column(state, law->formation_time, 0)[i] = state->time / law->time_unit;
    ((uint8_t *)particles->of_modules[law->is_new.column])[i] = 1;
    /* Rounded up or down at random, so that light particles have the right mean. */
    float_column(state, law->pending, 0)[i] =
        (float)floor(law->supernovae_per_mass * particles->mass[i] + random_uniform(&random));
    for (int axis = 0; axis < law->field_per_density.components; axis++) {
        double field = double_column(state, law->field_per_density, axis)[i];
        *energy += density * field * field / 2;
    }
    if (law->radiated.column)
        double_column(state, law->radiated, 0)[i] += *energy;
    *energy = 0;
}
