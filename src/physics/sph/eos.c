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

double power_law_per_density(const PowerLaw *law, double density)
{
    return law->pressure / law->density * power(density / law->density, law->exponent - 1);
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
    double per_density = power_law_per_density(law, density);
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
    if (eos_follows_energy(eos->type))
        return evolved;
    if (eos_is_liquid(eos->type))
        return elastic_energy(eos, density);
    return power_law_per_density(law_at(eos, density), density) / (eos->gamma - 1);
}
