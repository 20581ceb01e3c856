#include "physics/sph/eos.h"

#include "base/portable_math.h"

/* Tait's exponent is whole, and so spares the logarithm. */
static double power(double base, double exponent)
{
    enum { MOST_FACTORS = 8 };
    if (exponent < 0 || exponent > MOST_FACTORS || exponent != (int)exponent)
        return portable_pow(base, exponent);
    double product = 1;
    for (int k = 0; k < (int)exponent; k++)
        product *= base;
    return product;
}

static double pressure_per_density(const PowerLaw *law, double density)
{
    return law->pressure / law->density * power(density / law->density, law->exponent - 1);
}

static double liquid_exponent(const Params *params)
{
    return params->eos.type == EOS_TAIT ? params->eos.gamma : 1;
}

/* At the rest density, or below the first break. */
static double base_sound_speed(const Params *params)
{
    if (!isnan(params->eos.sound_speed))
        return params->eos.sound_speed;
    double root = sqrt(params->eos.stiffness);
    return params->eos.type == EOS_LINEAR
               ? root
               : root * sqrt(params->eos.gamma) / sqrt(params->eos.rest_density);
}

/* Through logarithms, because in cgs units rho^gamma may be beyond double precision. */
static double polytropic_sound_speed(const Params *params, double density)
{
    double gamma = params->eos.gamma;
    return portable_exp((portable_log(gamma) + portable_log(params->eos.polytropic_constant) +
                         (gamma - 1) * portable_log(density)) /
                        2);
}

double eos_typical_sound_speed(const Params *params, double mean_density)
{
    if (params->eos.type == EOS_IDEAL)
        return 0;
    return params->eos.type == EOS_POLYTROPIC ? polytropic_sound_speed(params, mean_density)
                                              : base_sound_speed(params);
}

static PowerLaw law_through(double density, double sound_speed, double exponent)
{
    return (PowerLaw){density, density * sound_speed * sound_speed / exponent, exponent};
}

/* The pressure is continuous at each. */
static void add_breaks(Eos *eos, const Params *params, double density_unit)
{
    const double *densities = params->eos.break_densities.items;
    const double *exponents = params->eos.exponents.items;
    for (size_t k = 0; k < params->eos.break_densities.count; k++) {
        double density = densities[k] / density_unit;
        eos->pieces[eos->piece_count++] = (PowerLaw){
            density, density * pressure_per_density(&eos->pieces[k], density), exponents[k]};
    }
}

Eos eos_create(const Params *params, const Scales *scales)
{
    Eos eos = {.type = params->eos.type,
               .gamma = (float)params->eos.gamma,
               .clamp_pressure = params->eos.clamp_negative_pressure,
               .piece_count = 1};
    if (eos.type == EOS_IDEAL)
        return eos;
    double density_unit = scales_unit(scales, -(int)params->kernel.dim, 1, 0);
    double sound_speed = eos_typical_sound_speed(params, density_unit) / scales->velocity;
    if (eos_is_liquid(eos.type))
        eos.pieces[0] = law_through(params->eos.rest_density / density_unit, sound_speed,
                                    liquid_exponent(params));
    else
        eos.pieces[0] =
            law_through(1, sound_speed, eos.type == EOS_POLYTROPIC ? params->eos.gamma : 1);
    add_breaks(&eos, params, density_unit);
    return eos;
}

static const PowerLaw *law_at(const Eos *eos, double density)
{
    int k = eos->piece_count - 1;
    while (k > 0 && density < eos->pieces[k].density)
        k--;
    return &eos->pieces[k];
}

Thermodynamics eos_barotropic(const Eos *eos, float density)
{
    const PowerLaw *law = law_at(eos, density);
    double per_density = pressure_per_density(law, density);
    double pressure = per_density * density - (eos_is_liquid(eos->type) ? law->pressure : 0);
    return (Thermodynamics){(float)(eos->clamp_pressure ? MAX(pressure, 0) : pressure),
                            (float)sqrt(law->exponent * per_density)};
}

double eos_liquid_density(const Eos *eos, double pressure)
{
    const PowerLaw *law = &eos->pieces[0];
    return law->density * power(1 + pressure / law->pressure, 1 / law->exponent);
}

/* The integral of P / rho^2 from the rest density. */
static double elastic_energy(const Eos *eos, double density)
{
    const PowerLaw *law = &eos->pieces[0];
    double ratio = density / law->density, excess = law->exponent - 1;
    if (eos->clamp_pressure && ratio < 1)
        return 0;
    double compression = excess == 0 ? portable_log(ratio) : (power(ratio, excess) - 1) / excess;
    return law->pressure / law->density * MAX(compression + (1 / ratio - 1), 0);
}

double eos_internal_energy(const Eos *eos, float density, double evolved)
{
    if (eos->type == EOS_IDEAL)
        return evolved;
    if (eos_is_liquid(eos->type))
        return elastic_energy(eos, density);
    return pressure_per_density(law_at(eos, density), density) / (eos->gamma - 1);
}
