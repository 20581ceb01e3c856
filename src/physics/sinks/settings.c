#include "physics/sinks/settings.h"

#include <inttypes.h>

#include "params/boundary.h"
#include "params/read.h"
#include "physics/gravity/settings.h"
#include "physics/walls/settings.h"

/* Every rank sums over all pairs of them in every step. */
enum { MOST_FIRST_SINKS = 20000 };

#define SETTING(member, kind) PARAM_ROW(SinkSettings, "sinks." #member, member, kind)

static const ParamRow rows[] = {
    {SETTING(enabled, FLAG), .fallback = "false", .is_switch = true,
     .help = "Whether the run has sinks. Writing this section, or any key of it, turns them on."},
    {SETTING(type, INTEGER), .range = "[1, 5]", .fallback = "5",
     .help =
         "The type of the particles that are sinks, in the initial conditions and in snapshots."},
    {SETTING(accretion_radius, REAL), MEASURES(length), POSITIVE, .derived = "none",
     .help = "The radius of new sinks, and of those that have no AccretionRadius of their own."},
    {SETTING(creation_density, REAL), MEASURES(density), POSITIVE, .derived = "none",
     .help = "Bound, converging gas that is denser becomes a sink. Without it, none does."},
    {SETTING(merger_radius, REAL), MEASURES(length), POSITIVE, .derived = "none",
     .help = "Two sinks that come this near become one."},
    {SETTING(step_accuracy, REAL), .range = "[1e-4, 0.2]", .fallback = "0.01",
     .help = "The angle of its fastest orbit by which a sink may move in one of its own steps."},
};

const ParamTable sink_keys = {rows, COUNT_OF(rows), sizeof(SinkSettings)};

static bool refuse_idle_keys(const Params *params, Error *error)
{
    static const char *const keys[] = {"sinks.accretion_radius", "sinks.creation_density",
                                       "sinks.merger_radius"};
    for (size_t k = 0; k < COUNT_OF(keys); k++)
        if (params_has(params, keys[k]))
            return params_refuse(params, keys[k], error, "%s needs sinks.enabled: true", keys[k]);
    return true;
}

static bool check_creation(const ResolveContext *run, Error *error)
{
    const Params *params = run->params;
    const char *lack = run->counts[TYPE_GAS] == 0                       ? "gas"
                       : isnan(sink_settings(params)->accretion_radius) ? "sinks.accretion_radius"
                       : !gravity_settings(params)->self ? "gravity.self, or no gas is ever bound"
                                                         : NULL;
    return !lack || params_refuse(params, "sinks.creation_density", error,
                                  "sinks.creation_density needs %s", lack);
}

bool sinks_resolve(const ResolveContext *run, Error *error)
{
    const Params *params = run->params;
    const SinkSettings *settings = sink_settings(params);
    if (!settings->enabled)
        return refuse_idle_keys(params, error);
    int64_t count = run->counts[settings->type];
    if (count > MOST_FIRST_SINKS)
        return params_refuse(params, "sinks.type", error,
                             "the %" PRId64
                             " particles of type %d would be sinks, and the limit is "
                             "%d; give sinks.type another type",
                             count, (int)settings->type, MOST_FIRST_SINKS);
    if (boundaries_include(params, ALL_WALLS))
        return params_refuse(params, "box.boundaries", error, "a run with sinks cannot have walls");
    if (!isnan(settings->creation_density))
        return check_creation(run, error);
    return count > 0 ||
           params_refuse(params, "sinks.type", error,
                         "the run would never have a sink: there is no particle of type %d "
                         "(sinks.type), and no sinks.creation_density",
                         (int)settings->type);
}
