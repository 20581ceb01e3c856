#include "physics/driving/settings.h"

#include "base/portable_math.h"
#include "params/read.h"
#include "params/row.h"
#include "physics/driving/modes.h"
#include "physics/sph/settings.h"

#define SETTING(member, kind) PARAM_ROW(DrivingSettings, "driving." #member, member, kind)

static const ParamRow rows[] = {
    {SETTING(mach, REAL), .range = "[1e-6, 1e6]", .derived = "none", .excludes = "driving.velocity",
     .help = "Stir the gas, so that its mass-weighted rms speed is this many sound speeds."},
    {SETTING(velocity, REAL), MEASURES(speed), POSITIVE, .derived = "none",
     .help = "Stir the gas to this rms speed, whatever its temperature."},
    {SETTING(solenoidal, REAL), .range = "[0, 1]", .derived = "1",
     .help = "The force's solenoidal weight: 1 only stirs, 0 only compresses, 0.5 favors neither."},
    {SETTING(wavenumbers, REAL), .count = 2, .range = "[0, 1000]", .derived = "[1, 3]",
     .help = "The force lies between these two, in waves per shortest side of the box."},
    {SETTING(seed, INTEGER), NOT_NEGATIVE, .derived = "1", .help = "Selects the random force."},
};

const ParamTable driving_keys = {rows, COUNT_OF(rows), sizeof(DrivingSettings)};

static bool refuse_idle_keys(const Params *params, Error *error)
{
    FOR_EACH_ROW (row, &driving_keys)
        if (params_has(params, row->key))
            return params_refuse(params, row->key, error,
                                 "%s needs driving.mach or driving.velocity", row->key);
    return true;
}

/* What the run would need in order to be driven, or NULL. */
static const char *lack_of(const ResolveContext *run)
{
    const Params *params = run->params;
    if (run->counts[TYPE_GAS] == 0)
        return "gas, and there is no particle of type 0";
    if (hydro_settings(params)->scheme == SCHEME_LIQUID ||
        eos_is_liquid(eos_settings(params)->type))
        return "gas, and this is a liquid";
    if (params->dimension == 1)
        return "two or three dimensions, and kernel.dim is 1";
    for (int axis = 0; axis < params->dimension; axis++)
        if (params->box.boundaries[axis] != BOUNDARY_PERIODIC)
            return "a box that is periodic along every axis; see box.boundaries and box.size";
    return NULL;
}

bool driving_resolve_force(Params *params, Error *error)
{
    const char *key = "driving.wavenumbers";
    params_suggest(params, key, "[1, 3]");
    params_suggest(params, "driving.solenoidal", "1");
    params_suggest(params, "driving.seed", "1");
    const double *range = driving_settings(params)->wavenumbers;
    if (!(range[0] < range[1]))
        return params_refuse(params, key, error, "%s needs two rising values, such as [1, 3]", key);
    return modes_find((int)params->dimension, params->box.size, range).count > 0 ||
           params_refuse(params, key, error,
                         "no wave that fits the box lies strictly between %g and %g; widen %s",
                         range[0], range[1], key);
}

static bool check_spacing(const ResolveContext *run, Error *error)
{
    const Params *params = run->params;
    int dimension = (int)params->dimension;
    double volume = 1, lowest = driving_settings(params)->wavenumbers[0];
    for (int axis = 0; axis < dimension; axis++)
        volume *= params->box.size[axis];
    double spacing = portable_pow(volume / (double)run->counts[TYPE_GAS], 1.0 / dimension);
    double finest = modes_shortest_side(dimension, params->box.size) / (2 * spacing);
    return lowest <= finest ||
           params_refuse(params, "driving.wavenumbers", error,
                         "driving.wavenumbers begins at %g, and the gas particles cannot carry "
                         "more than %.3g waves per shortest side of the box",
                         lowest, finest);
}

bool driving_resolve(const ResolveContext *run, Error *error)
{
    Params *params = run->params;
    if (!driving_is_on(params))
        return refuse_idle_keys(params, error);
    const char *key = isnan(driving_settings(params)->mach) ? "driving.velocity" : "driving.mach";
    const char *lack = lack_of(run);
    if (lack)
        return params_refuse(params, key, error, "%s needs %s", key, lack);
    return driving_resolve_force(params, error) && check_spacing(run, error);
}
