#include "problems/riemann.h"

#include <math.h>

#include "base/portable_math.h"
#include "physics/sph/settings.h"

Medium riemann_medium(const Params *params, GasState state)
{
    const EosSettings *eos = eos_settings(params);
    double gamma = eos->gamma, speed = eos->sound_speed;
    if (eos->type == EOS_ISOTHERMAL)
        return (Medium){{state.density, 0, state.density * speed * speed}, 1, speed};
    return (Medium){
        {state.density, 0, state.pressure}, gamma, sqrt(gamma * state.pressure / state.density)};
}

/* From the conditions of Rankine and Hugoniot. */
double riemann_shock_speed(const Medium *medium, double velocity)
{
    double push = (medium->gamma + 1) / 4 * velocity;
    return push + sqrt(push * push + medium->sound_speed * medium->sound_speed);
}

GasState riemann_shocked(const Medium *medium, double velocity)
{
    double speed = riemann_shock_speed(medium, velocity), flux = medium->state.density * speed;
    return (GasState){flux / (speed - velocity), velocity,
                      medium->state.pressure + flux * velocity};
}

/* The entropy and the Riemann invariant v + 2 c / (gamma - 1) are those of the gas at rest. */
GasState riemann_rarefied(const Medium *medium, double velocity)
{
    double mach = velocity / medium->sound_speed, half = (medium->gamma - 1) / 2;
    double cooling = fmax(1 - half * mach, 0);
    double ratio = half == 0 ? portable_exp(-mach) : portable_pow(cooling, 1 / half);
    return (GasState){medium->state.density * ratio, velocity,
                      medium->state.pressure * ratio * cooling * cooling};
}

/* In the fan, x / t = v - c. */
double riemann_fan_velocity(const Medium *medium, double ray)
{
    return fmax(2 * (medium->sound_speed + ray) / (medium->gamma + 1), 0);
}
