#include "problems/premises.h"

#include <fnmatch.h>
#include <inttypes.h>

#include "base/memory.h"
#include "params/compare.h"
#include "params/row.h"
#include "params/write.h"
#include "physics/sph/settings.h"
#include "problems/definition.h"

/* The keys that choose the method, the units or the output, and those that every problem either
 * follows or refuses. Any other is physical, so that a new one cannot spoil a score unnoticed. */
static const char neutral_keys[] =
    "initial_conditions.*|units.*|time.*|kernel.*|normalization.*|neighbor_search.*|expected.*|"
    "mhd.@(permeability|unit|walls)|hydro.*|output.*|checkpoint.*|parallel.*|box.size|"
    "box.restitution|box.wall_pressure|"
    "gravity.!(self|external)|eos.mean_molecular_weight|eos.clamp_negative_pressure|"
    "sinks.@(type|step_accuracy)|liquid.@(density|viscous_sound_speed|delta|xsph|artificial_"
    "pressure)";

static bool key_matches(const char *key, const char *patterns)
{
    char *any = memory_format("@(%s)", patterns ? patterns : "");
    bool found = fnmatch(any, key, FNM_EXTMATCH) == 0;
    free(any);
    return found;
}

bool problem_key_is_physical(const char *key)
{
    return !key_matches(key, neutral_keys);
}

bool premises_check_own_keys(const Problem *problem, const Params *params, Error *error)
{
    static const struct {
        const char *keys, *problems;
    } uses[] = {
        {"initial_conditions.count", "'problem: disk', 'problem: glass' or 'problem: sphere'"},
        {"initial_conditions.polytropic_index", "'problem: sphere'"},
        {"initial_conditions.@(gas|sigma_8|spectr*|fixed_amplitudes|wavenumbers|powers)",
         "'problem: lcdm'"},
        {"initial_conditions.mass_to_flux", "'problem: magnetized_core'"},
        {"initial_conditions.regions", "'problem: regions'"},
        {"initial_conditions.@(star_mass|companions)", "'problem: disk' or 'problem: orbits'"},
        {"initial_conditions.@(disk_mass|inner_radius|outer_radius|density_slope)",
         "'problem: disk'"}};
    for (size_t k = 0; k < COUNT_OF(uses); k++) {
        char *name = memory_format(" %s'", problem ? problem->name : "");
        bool is_for_it = problem && strstr(uses[k].problems, name);
        free(name);
        FOR_EACH_ROW (row, &parameter_table)
            if (!is_for_it && key_matches(row->key, uses[k].keys) &&
                params_length(params, row->key) > 0)
                return params_refuse(params, row->key, error, "%s needs %s beside it", row->key,
                                     uses[k].problems);
    }
    return true;
}

static bool is_followed(const Problem *problem, const Params *params, const char *key)
{
    return key_matches(key, problem->follows) ||
           (problem->follows_isothermal && eos_settings(params)->type == EOS_ISOTHERMAL &&
            key_matches(key, "eos.type|eos.sound_speed"));
}

/* The settings of a user who names the problem, its dimension and its resolution, and no more. */
static void init_as_designed(Params *designed, const Problem *problem, const Params *params)
{
    params_init(designed);
    params_suggest(designed, "initial_conditions.problem", "%s", problem->name);
    if (params->initial_conditions.count > 0)
        params_suggest(designed, "initial_conditions.count", "%" PRId64,
                       params->initial_conditions.count);
    else
        params_suggest(designed, "initial_conditions.resolution", "%" PRId64,
                       params->initial_conditions.resolution);
    params_suggest(designed, "kernel.dim", "%" PRId64, params->dimension);
    Error error = {0};
    if (!problem_select(designed, &error))
        error_abort("%s", error.message);
    for (int64_t unused = params->dimension; unused < 3; unused++)
        designed->box.boundaries[unused] = params->box.boundaries[unused];
}

static char *describe_departure(const Params *params, const Params *designed, const ParamRow *row)
{
    char *ours = params_value_text(params, row), *theirs = params_value_text(designed, row);
    char *text = memory_format("%s is %.200s, and the solution is for %s", row->key,
                               ours ? ours : "none", theirs ? theirs : "none");
    free(ours);
    free(theirs);
    return text;
}

static char *first_departure(const Problem *problem, const Params *params)
{
    Params designed;
    init_as_designed(&designed, problem, params);
    char *text = NULL;
    FOR_EACH_ROW (row, &parameter_table)
        if (!text && problem_key_is_physical(row->key) && !is_followed(problem, params, row->key) &&
            !params_agree_on(params, &designed, row))
            text = describe_departure(params, &designed, row);
    params_free(&designed);
    return text;
}

char *premises_objection(const Problem *problem, const Params *params, double age, bool was_altered)
{
    char *departure = first_departure(problem, params);
    if (departure)
        return departure;
    const char *why = was_altered          ? "a restart has changed its physics on the way"
                      : problem->objection ? problem->objection(params, age)
                                           : NULL;
    return why ? memory_format("%s", why) : NULL;
}
