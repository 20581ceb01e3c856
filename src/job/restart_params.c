#include "job/restart_params.h"

#include <fnmatch.h>
#include <math.h>

#include "base/log.h"
#include "params/compare.h"
#include "params/convert.h"
#include "params/read.h"
#include "params/row.h"
#include "params/write.h"
#include "physics/cooling/settings.h"
#include "physics/sinks/settings.h"
#include "physics/sph/settings.h"
#include "setup/cooling_file.h"
#include "setup/stated_run.h"

char *restart_given_keys(const Params *params)
{
    MemoryStream keys;
    FILE *out = memory_stream_open(&keys);
    fprintf(out, " ");
    FOR_EACH_ROW (row, &parameter_table)
        if (params_has(params, row->key) ||
            (row == row_named("time.start") && params_has(params, "time.start_redshift")))
            fprintf(out, "%s ", row->key);
    return memory_stream_finish(&keys);
}

static bool is_among(const char *keys, const ParamRow *row)
{
    char *word = memory_format(" %s ", row->key);
    bool found = strstr(keys, word) != NULL;
    free(word);
    return found;
}

typedef struct {
    MPI_Comm comm;
    Params *params, saved;
    const char *given_now, *given_then;
    bool force, *is_altered;
    Error *error;
} Comparison;

/* "none" if it has no value. The caller frees it. */
static char *value_of(const Params *params, const ParamRow *row)
{
    char *text = params_value_text(params, row);
    return text ? text : memory_format("none");
}

static bool has_changed(const Comparison *comparison, const ParamRow *row)
{
    return !row->may_change && !params_agree_on(comparison->params, &comparison->saved, row);
}

/* Only an ideal gas keeps its internal energies up to date, and only sinks hold what they have
 * taken. */
static bool lacks_saved_numbers(const Comparison *comparison, const ParamRow *row)
{
    if (row == row_named("sinks.enabled") || row == row_named("sinks.type"))
        return sink_settings(&comparison->saved)->enabled;
    return row == row_named("eos.type") && eos_settings(comparison->params)->type == EOS_IDEAL;
}

static const char HOW_TO_GO_ON[] = "change it back, or give --force to go on with it";

/* Once for both lists, which are too long to show. */
static void report_other_table(const Comparison *comparison, const ParamRow *row)
{
    const ParamRow *first = row_named("cooling.temperatures");
    if (row != first && has_changed(comparison, first))
        return;
    const char *file = cooling_settings(comparison->params)->file;
    const char *place = file ? file : "the parameters";
    if (comparison->force)
        log_warning(comparison->comm, "the cooling table changes to that in %s", place);
    else
        params_refuse(comparison->params, file ? "cooling.file" : row->key, comparison->error,
                      "the cooling table in %s is not the checkpoint's; %s", place, HOW_TO_GO_ON);
}

static void report_change(const Comparison *comparison, const ParamRow *row)
{
    *comparison->is_altered |=
        problem_key_is_physical(row->key) || row == row_named("gravity.constant");
    if (setup_is_cooling_list(row) && params_has(comparison->params, row->key)) {
        report_other_table(comparison, row);
        return;
    }
    char *now = value_of(comparison->params, row), *then = value_of(&comparison->saved, row);
    bool is_fixed = row->is_fixed || lacks_saved_numbers(comparison, row);
    if (comparison->force && !is_fixed)
        log_warning(comparison->comm, "%s changes from %.400s to %.400s", row->key, then, now);
    else
        params_refuse(comparison->params, row->key, comparison->error,
                      "%s is %.400s, but the checkpoint has %.400s; %s", row->key, now, then,
                      is_fixed ? "it cannot change within a run, so start a new one from a "
                                 "snapshot"
                               : HOW_TO_GO_ON);
    free(now);
    free(then);
}

/* These came from the initial conditions, unless the user gave them. */
static void suggest_fixed_values(const Comparison *comparison)
{
    FOR_EACH_ROW (row, &parameter_table) {
        char *text = params_value_text(&comparison->saved, row);
        bool deleted = row->fallback && is_among(comparison->given_then, row);
        if (text && row->is_fixed && !deleted)
            params_suggest(comparison->params, row->key, "%s", text);
        free(text);
    }
}

/* G came from the constants of that release, and gamma and the clamp from the initial conditions,
 * unless the user gave them. Not even a forced change of another key may alter them; a deleted line
 * does. */
static SetHeader saved_source(const Comparison *comparison)
{
    SetHeader source = setup_header(&comparison->saved);
    if (!is_among(comparison->given_then, row_named("gravity.constant")))
        params_suggest(comparison->params, "gravity.constant", "%.17g",
                       source.gravitational_constant);
    if (!is_among(comparison->given_then, row_named("eos.clamp_negative_pressure")))
        params_suggest(comparison->params, "eos.clamp_negative_pressure",
                       eos_settings(&comparison->saved)->clamp_negative_pressure ? "true"
                                                                                 : "false");
    if (is_among(comparison->given_then, row_named("eos.gamma")))
        source.adiabatic_index = 0;
    return source;
}

static void adopt_saved_value(const Comparison *comparison, const ParamRow *row)
{
    char *text = params_value_text(&comparison->saved, row);
    if (text) {
        char *assignment = memory_format("%s=%s", row->key, text);
        params_override(comparison->params, assignment, comparison->error);
        free(assignment);
    }
    free(text);
}

/* A name such as Msun stands for slightly other numbers as the constants are measured better. */
static void keep_saved_units(const Comparison *comparison)
{
    const double largest_revision = 1e-3;
    const Params *now = comparison->params, *then = &comparison->saved;
    const struct {
        const char *key;
        double now, then;
    } units[] = {{"units.length", now->units.length, then->units.length},
                 {"units.mass", now->units.mass, then->units.mass},
                 {"units.time", now->units.time, then->units.time},
                 {"units.velocity", now->units.velocity, then->units.velocity}};
    for (size_t k = 0; k < COUNT_OF(units); k++) {
        double change = fabs(units[k].now / units[k].then - 1);
        if (!params_has(now, units[k].key) || !(change > 0 && change < largest_revision))
            continue;
        log_info(comparison->comm, "The run keeps the %s that it began with, %.10g", units[k].key,
                 units[k].then);
        adopt_saved_value(comparison, row_named(units[k].key));
    }
}

/* A cooling table is the user's also where it comes from a file. */
static bool is_default(const Comparison *comparison, const ParamRow *row)
{
    return !setup_is_cooling_list(row) && !is_among(comparison->given_now, row) &&
           !is_among(comparison->given_then, row);
}

/* Whether a change that the user made can be the cause of a default that differs. The defaults
 * listed here also differ between releases, and follow only the keys beside them. */
static bool follows_a_change(const Comparison *comparison, const ParamRow *row)
{
    static const struct {
        const char *keys, *causes;
    } defaults[] = {
        {"hydro.beta", "hydro.@(alpha|viscosity)"},
        {"kernel.@(neighbors|eta)", "kernel.@(family|neighbors|eta|h)"},
        {"gravity.softening", ""},
        {"@(kernel.family|hydro.damping|hydro.conduction|time.courant|time.force_factor)", ""},
        {"*", "*"}};
    size_t k = 0;
    while (fnmatch(defaults[k].keys, row->key, FNM_EXTMATCH) != 0)
        k++;
    FOR_EACH_ROW (cause, &parameter_table)
        if (fnmatch(defaults[k].causes, cause->key, FNM_EXTMATCH) == 0 &&
            !is_default(comparison, cause) && has_changed(comparison, cause))
            return true;
    return false;
}

/* A default that differs follows a key that the user has changed, or else comes from another
 * release, and then the run keeps its own. A key that the checkpoint lacks has nothing to keep,
 * but no kernel.neighbors means the kernel's usual number. */
static void settle_default(const Comparison *comparison, const ParamRow *row)
{
    if (follows_a_change(comparison, row))
        report_change(comparison, row);
    else if (row == row_named("kernel.neighbors") &&
             isnan(kernel_settings(&comparison->saved)->neighbors))
        params_override(comparison->params, "kernel.neighbors=null", comparison->error);
    else
        adopt_saved_value(comparison, row);
}

static bool compare(const Comparison *comparison)
{
    FOR_EACH_ROW (row, &parameter_table)
        if (!is_default(comparison, row) && has_changed(comparison, row))
            report_change(comparison, row);
    FOR_EACH_ROW (row, &parameter_table)
        if (is_default(comparison, row) && has_changed(comparison, row))
            settle_default(comparison, row);
    return error_agree(comparison->comm, comparison->error);
}

/* The file may have moved, but one of another name was probably meant for another run. */
static void warn_of_other_file(const Comparison *comparison)
{
    const char *now = comparison->params->initial_conditions.file;
    const char *then = comparison->saved.initial_conditions.file;
    if (now && then && strcmp(basename(now), basename(then)) != 0)
        log_warning(comparison->comm, "the run goes on as it began, from %s; %s is not read", then,
                    now);
}

bool restart_resolve(MPI_Comm comm, Params *params, const Checkpoint *checkpoint, bool force,
                     Setup *setup, Error *error)
{
    char *given = restart_given_keys(params);
    Comparison comparison = {.comm = comm,
                             .params = params,
                             .given_now = given,
                             .given_then = checkpoint->given_keys,
                             .force = force,
                             .is_altered = &setup->is_altered,
                             .error = error};
    params_init(&comparison.saved);
    bool ok = params_parse(&comparison.saved, checkpoint->parameters,
                           strlen(checkpoint->parameters), "the checkpoint's parameters", error);
    if (ok) {
        /* A checkpoint that lacks the key is from a release whose walls bore none. */
        if (boundaries_include(&comparison.saved, 1U << WALL_REFLECTING))
            params_suggest(&comparison.saved, "box.wall_pressure", "false");
        warn_of_other_file(&comparison);
        params->units.are_assumed = checkpoint->units_are_assumed && !params_has_units(params);
        keep_saved_units(&comparison);
        suggest_fixed_values(&comparison);
        setup_follow_saved_run(params, &comparison.saved, checkpoint->given_keys);
        setup_keep_cooling_table(comm, params, &comparison.saved, error);
        *setup = (Setup){.source = saved_source(&comparison)};
        memcpy(setup->counts, checkpoint->history.first_counts, sizeof setup->counts);
        ok = setup_resolve_again(comm, params, setup, error) && compare(&comparison);
    }
    params_free(&comparison.saved);
    free(given);
    return ok;
}
