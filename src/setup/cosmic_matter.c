#include "setup/cosmic_matter.h"

#include <math.h>

#include "base/exact_sum.h"
#include "params/read.h"
#include "physics/cosmology/background.h"
#include "physics/cosmology/settings.h"
#include "physics/gravity/settings.h"

/* Compton scattering holds it at the temperature of the microwave background until it decouples. */
double cosmic_gas_temperature(double a)
{
    const double background_today = 2.7255, decoupling = 1.0 / 151;
    return background_today / a * fmin(1, decoupling / a);
}

static bool is_near(double value, double other)
{
    return fabs(value / other - 1) <= OMEGA_TOLERANCE;
}

/* `excess` is the density of the particles over that of the universe. */
static const char *likely_cause(const Params *params, double excess)
{
    const double mpc_per_kpc_cubed = 1e9;
    const Cosmology *universe = &cosmology_settings(params)->universe;
    double h_squared = universe->hubble * universe->hubble;
    if (params->initial_conditions.problem)
        return "";
    if (is_near(excess, 1 / h_squared))
        return ". They would agree if the file's units were over h; see "
               "initial_conditions.convention";
    if (is_near(excess, h_squared))
        return ". They would agree if the file's units were not over h; see "
               "initial_conditions.convention and units.over_h";
    if (is_near(excess, mpc_per_kpc_cubed) || is_near(excess, 1 / mpc_per_kpc_cubed))
        return ". They would agree with Mpc for kpc, or the reverse; see units.length";
    if (is_near(excess, 1 - universe->baryon / universe->matter))
        return ". The baryons seem to be missing";
    return "; check box.size, units and cosmology.hubble too";
}

bool cosmic_matter_check(MPI_Comm comm, const Params *params, const ParticleSet *set, Error *error)
{
    if (!run_is_cosmological(params) || !gravity_settings(params)->self)
        return true;
    ExactSum mass = {0};
    for (size_t i = 0; i < set->count; i++)
        exact_sum_add(&mass, set->mass[i]);
    exact_sum_reduce(comm, &mass, 1);
    const Cosmology *universe = &cosmology_settings(params)->universe;
    const double *box = params->box.size;
    double omega = exact_sum_value(&mass) / (box[0] * box[1] * box[2]) /
                   cosmology_critical_density(universe, params_units(params));
    return is_near(omega, universe->matter) ||
           params_refuse(params, "cosmology.omega_matter", error,
                         "the masses in the box give Omega_m = %.4g, but cosmology.omega_matter is "
                         "%.4g%s",
                         omega, universe->matter, likely_cause(params, omega / universe->matter));
}
