#include "setup/check_expansion.h"

#include "base/constants.h"
#include "params/read.h"
#include "physics/cooling/settings.h"
#include "physics/cosmology/settings.h"
#include "physics/driving/settings.h"
#include "physics/gravity/settings.h"
#include "physics/mhd/settings.h"
#include "physics/sinks/settings.h"
#include "physics/sph/settings.h"
#include "physics/star_formation/module.h"
#include "physics/supernovae/settings.h"

bool check_expansion(const Params *params, Error *error)
{
    if (!run_is_cosmological(params))
        return true;
    bool is_periodic = true;
    for (int axis = 0; axis < params->dimension; axis++)
        is_periodic &= params->box.boundaries[axis] == BOUNDARY_PERIODIC;
    double constant = gravitational_constant_in(params_units(params), CGS_GRAVITATIONAL_CONSTANT);
    bool has_other_constant = fabs(gravity_settings(params)->constant / constant - 1) > SPREAD_OF_G;
    const struct {
        bool is_wrong;
        const char *key, *what;
    } settings[] = {
        {params->dimension != 3, "kernel.dim", "fewer than three dimensions"},
        {!is_periodic, "box.boundaries", "a box that is not periodic"},
        {eos_settings(params)->type != EOS_IDEAL, "eos.type", "any but an ideal gas"},
        {!isnan(params->time.fixed_step), "time.fixed_step", "a fixed step"},
        {has_other_constant, "gravity.constant", "another G than that of its units"},
        {gravity_settings(params)->external.count > 0, "gravity.external", "external fields"},
        {mhd_settings(params)->enabled, "mhd.enabled", "a magnetic field"},
        {sink_settings(params)->enabled, "sinks.enabled", "sinks"},
        {hydro_settings(params)->disk_alpha > 0, "hydro.disk_alpha", "a disk's viscosity"},
        {cooling_settings(params)->type == COOLING_BETA, "cooling.type", "beta cooling"},
        {!isnan(driving_settings(params)->mach), "driving.mach", "driven turbulence"},
        {driving_is_on(params), "driving.velocity", "driven turbulence"},
        {stars_form(params), "star_formation.enabled", "star formation"},
        {supernovae_are_on(params), "cosmology.enabled", "supernovae"}};
    for (size_t k = 0; k < COUNT_OF(settings); k++)
        if (settings[k].is_wrong)
            return params_refuse(params, settings[k].key, error,
                                 "a cosmological run cannot have %s (%s)", settings[k].what,
                                 settings[k].key);
    return true;
}
