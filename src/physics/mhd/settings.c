#include "physics/mhd/settings.h"

#include <fnmatch.h>

#include "params/convert.h"
#include "params/read.h"
#include "physics/mhd/initial_field.h"
#include "physics/mhd/units.h"
#include "physics/scalars/settings.h"
#include "physics/sph/settings.h"

#define SETTING(member, kind) PARAM_ROW(MhdSettings, "mhd." #member, member, kind)

static const ParamRow rows[] = {
    {SETTING(enabled, FLAG), .fallback = "false", .is_switch = true, .is_fixed = true,
     .help = "Whether the gas has a magnetic field. Writing this section turns it on."},
    {SETTING(field, TEXT), .count = PARAM_ANY_COUNT, .derived = "that of the initial conditions",
     .is_fixed = true,
     .help = "The initial field: three numbers or formulas in x, y and z, as in [0, 0, 5 uG]."},
    {SETTING(unit, TEXT), .derived = "the file's, or gauss", .excludes = "mhd.permeability",
     .is_fixed = true, .help = "The unit of the field, such as gauss, uG or tesla."},
    {SETTING(permeability, REAL), POSITIVE, .derived = "from mhd.unit", .is_fixed = true,
     .help = "The number mu for which B^2 / (2 mu) is a pressure; 1 gives code units."},
    {SETTING(walls, CHOICE), .count = 3, CHOICES("pseudovector", "conducting"),
     .derived = "conducting if the field lies along them, else pseudovector",
     .help = "How walls that slip mirror the field, for all axes or one per axis."},
};

const ParamTable mhd_keys = {rows, COUNT_OF(rows), sizeof(MhdSettings)};

double mhd_permeability(const Params *params)
{
    double given = mhd_settings(params)->permeability;
    return isnan(given) ? permeability_for(mhd_gauss(params), params_units(params)) : given;
}

double mhd_gauss(const Params *params)
{
    const MhdSettings *mhd = mhd_settings(params);
    double gauss;
    if (!isnan(mhd->permeability))
        return gauss_for(mhd->permeability, params_units(params));
    return mhd->unit && field_unit_parse(mhd->unit, &gauss) ? gauss : 1;
}

static bool check_unit(const Params *params, Error *error)
{
    const double largest = 1e200;
    const char *unit = mhd_settings(params)->unit;
    double gauss = 1, permeability = mhd_permeability(params);
    if (unit && !field_unit_parse(unit, &gauss))
        return params_refuse(params, "mhd.unit", error,
                             "mhd.unit must be a unit such as " FIELD_UNIT_EXAMPLES
                             ", not '%.80s'; for code units, set 'mhd.permeability: 1'",
                             unit);
    if (gauss != 1 && !params_has_units(params))
        return params_refuse(params, "mhd.unit", error,
                             "mhd.unit is '%.80s', but " NO_UNITS_ARE_STATED, unit);
    return (permeability >= 1 / largest && permeability <= largest) ||
           params_refuse(params, unit ? "mhd.unit" : "mhd.permeability", error,
                         "the permeability is %g in the run's units, and must be from %g to %g",
                         permeability, 1 / largest, largest);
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

static bool check_scalars(const Params *params, Error *error)
{
    const ParamList *names = &scalar_settings(params)->names;
    for (size_t k = 0; k < names->count; k++) {
        const char *name = ((char *const *)names->items)[k];
        if (fnmatch("Magnetic@(Field|FluxDensities|Divergence)", name,
                    FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            return params_refuse(params, "scalars.names", error,
                                 "%s is no passive scalar in a run with a magnetic field", name);
    }
    return true;
}

bool mhd_resolve(const ResolveContext *run, Error *error)
{
    if (!mhd_settings(run->params)->enabled)
        return true;
    const char *lack = lack_of(run);
    if (lack)
        return params_refuse(run->params, "mhd.enabled", error, "a magnetic field needs %s", lack);
    return check_unit(run->params, error) && check_scalars(run->params, error) &&
           initial_field_check(run->params, error);
}
