#include "problems/realization.h"

#include "base/portable_math.h"
#include "problems/expanding.h"

Realization realization_of(const Params *params)
{
    return (Realization){linear_spectrum(params), params->box.size[0] / megaparsec_over_h(params),
                         (uint64_t)params->initial_conditions.seed,
                         params->initial_conditions.fixed_amplitudes};
}

double realization_amplitude(const Realization *field, int squared_waves)
{
    double side = field->side, k = 2 * M_PI / side * sqrt(squared_waves);
    return sqrt(linear_power(&field->spectrum, k) / (side * side * side));
}

Complex complex_turned(Complex z, double turns)
{
    double cosine = portable_cos_turns(turns), sine = portable_sin_turns(turns);
    return (Complex){z.real * cosine - z.imaginary * sine, z.real * sine + z.imaginary * cosine};
}

/* Opposite wave vectors share their random numbers, and are conjugate, since the field is real. */
Complex realization_noise(const Realization *field, const int waves[3])
{
    const int64_t base = 1 << 20;
    int64_t number = (waves[2] * base + waves[1]) * base + waves[0];
    Random stream = {.seed = field->seed, .id = (uint64_t)llabs(number)};
    double turns = random_uniform(&stream);
    double size = field->has_fixed_amplitudes ? 1 : sqrt(-portable_log(random_uniform(&stream)));
    return complex_turned((Complex){size, 0}, number < 0 ? -turns : turns);
}
