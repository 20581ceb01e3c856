#include "physics/mhd/settings.h"

#include "params/read.h"
#include "physics/sph/settings.h"

#define SETTING(member, kind) PARAM_ROW(MhdSettings, "mhd." #member, member, kind)

static const ParamRow rows[] = {
    {SETTING(enabled, FLAG), .fallback = "false", .is_switch = true, .is_fixed = true,
     .help = "Whether the gas has a magnetic field. To name this section turns it on."},
    {SETTING(permeability, REAL), POSITIVE, .derived = "that which puts the field in gauss",
     .is_fixed = true, .help = "The number mu for which B^2 / (2 mu) is a pressure."},
};

const ParamTable mhd_keys = {rows, COUNT_OF(rows), sizeof(MhdSettings)};

double mhd_permeability(const Params *params)
{
    Units units = params_units(params);
    double given = mhd_settings(params)->permeability;
    return isnan(given) ? 4 * M_PI * units.mass / (units.length * units.time * units.time) : given;
}

/* What the run would need in order to have a field, or NULL. */
static const char *lack_of(const ResolveContext *run)
{
    const HydroSettings *hydro = hydro_settings(run->params);
    if (run->counts[TYPE_GAS] == 0)
        return "gas, and there is no particle of type 0";
    if (hydro->scheme == SCHEME_LIQUID || eos_is_liquid(eos_settings(run->params)->type))
        return "gas, and this is a liquid";
    return hydro->normalization == NORMALIZATION_NONE ? NULL : "normalization.mode: none";
}

bool mhd_resolve(const ResolveContext *run, Error *error)
{
    const char *lack = mhd_settings(run->params)->enabled ? lack_of(run) : NULL;
    return !lack ||
           params_refuse(run->params, "mhd.enabled", error, "a magnetic field needs %s", lack);
}
