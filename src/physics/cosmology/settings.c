#include "physics/cosmology/settings.h"

#include "params/read.h"
#include "params/row.h"
#include "physics/cosmology/background.h"

#define SETTING(key, member, kind) PARAM_ROW(CosmologySettings, key, member, kind)
#define REDSHIFT .range = "[-0.99, 999999]", .derived = "none"

static const ParamRow rows[] = {
    {SETTING("cosmology.enabled", enabled, FLAG), .fallback = "false", .is_switch = true,
     .is_fixed = true,
     .help = "Whether the box expands. A cosmological file, or any key here, turns that on."},
    {SETTING("cosmology.omega_matter", universe.matter, REAL), .range = "[1e-3, 100]",
     .derived = "the file's", .is_fixed = true,
     .help = "Today's density of dark matter and baryons, over the critical one."},
    {SETTING("cosmology.omega_lambda", universe.lambda, REAL), .range = "[-100, 100]",
     .derived = "the file's, or what makes space flat", .is_fixed = true,
     .help = "Today's density of the cosmological constant, over the critical one."},
    {SETTING("cosmology.omega_baryon", universe.baryon, REAL), .range = "[0, 100]",
     .derived = "the file's", .is_fixed = true,
     .help = "Today's density of the baryons alone, over the critical one."},
    {SETTING("cosmology.omega_radiation", universe.radiation, REAL), .range = "[0, 1]",
     .derived = "the file's, or 0", .is_fixed = true,
     .help = "Today's Omega of radiation, which only speeds up the early expansion."},
    {SETTING("cosmology.hubble", universe.hubble, REAL), .range = "[0.01, 5]",
     .derived = "the file's", .is_fixed = true,
     .help = "h, the Hubble constant over 100 km/s/Mpc."},
    {SETTING("time.start_redshift", start_redshift, REAL), REDSHIFT, .excludes = "time.start",
     .is_fixed = true,
     .help = "The redshift at which a cosmological run starts, in place of time.start."},
    {SETTING("time.end_redshift", end_redshift, REAL), REDSHIFT, .excludes = "time.end",
     .may_change = true,
     .help = "The redshift at which a cosmological run ends, in place of time.end."},
    {SETTING("output.snapshot_redshifts", snapshot_redshifts, REAL), REDSHIFT,
     .count = PARAM_ANY_COUNT, .excludes = "output.snapshot_interval output.snapshot_times",
     .may_change = true,
     .help = "In a cosmological run: the redshifts of snapshots, in any order."},
};

const ParamTable cosmology_keys = {rows, COUNT_OF(rows), sizeof(CosmologySettings)};

static int compare_falling(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first < second) - (first > second);
}

/* Gives `key` the scale factors of the redshifts under `redshift_key`, which it sorts. */
static bool replace_redshifts(Params *params, const char *redshift_key, const char *key,
                              double *redshifts, size_t count, Error *error)
{
    if (!params_has(params, redshift_key))
        return true;
    if (!run_is_cosmological(params))
        return params_refuse(params, redshift_key, error,
                             "%s needs a cosmological run; see cosmology.enabled", redshift_key);
    if (count > 1)
        qsort(redshifts, count, sizeof *redshifts, compare_falling);
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    bool is_list = row_named(key)->count != 0;
    fputs(is_list ? "[" : "", out);
    for (size_t k = 0; k < count; k++)
        if (k == 0 || redshifts[k] != redshifts[k - 1])
            fprintf(out, "%s%.17g", k > 0 ? ", " : "", 1 / (1 + redshifts[k]));
    fputs(is_list ? "]" : "", out);
    char *value = memory_stream_finish(&text);
    params_replace(params, redshift_key, key, value);
    free(value);
    return true;
}

bool cosmology_resolve_times(Params *params, Error *error)
{
    CosmologySettings *settings = params_settings(params, &cosmology_keys);
    return replace_redshifts(params, "time.start_redshift", "time.start", &settings->start_redshift,
                             1, error) &&
           replace_redshifts(params, "time.end_redshift", "time.end", &settings->end_redshift, 1,
                             error) &&
           replace_redshifts(params, "output.snapshot_redshifts", "output.snapshot_times",
                             settings->snapshot_redshifts.items, settings->snapshot_redshifts.count,
                             error);
}

static bool check_scale_factor(const Params *params, const char *key, double a, Error *error)
{
    if (!(a >= LEAST_SCALE_FACTOR && a <= MOST_SCALE_FACTOR))
        return params_refuse(params, key, error,
                             "%s is %g, but in a cosmological run it is a scale factor, from %g to "
                             "%g; or set %s_redshift",
                             key, a, LEAST_SCALE_FACTOR, MOST_SCALE_FACTOR, key);
    const Cosmology *universe = &cosmology_settings(params)->universe;
    return cosmology_reaches(universe, a) ||
           params_refuse(params, "cosmology.omega_lambda", error,
                         "with omega_matter = %g and omega_lambda = %g, the expansion halts or "
                         "nearly does before a = %g",
                         universe->matter, universe->lambda, fmax(a, 1));
}

bool cosmology_resolve(const ResolveContext *run, Error *error)
{
    /* In e-foldings of the scale factor. */
    const double longest_step = 0.025;
    Params *params = run->params;
    if (!run_is_cosmological(params))
        return true;
    const Cosmology *universe = &cosmology_settings(params)->universe;
    const char *const needed[] = {"cosmology.omega_matter", "cosmology.hubble"};
    for (size_t k = 0; k < COUNT_OF(needed); k++)
        if (!params_has(params, needed[k]))
            return params_refuse(params, "cosmology.enabled", error,
                                 "a cosmological run needs %s, which the initial conditions do not "
                                 "state",
                                 needed[k]);
    params_suggest(params, "cosmology.omega_radiation", "0");
    params_suggest(params, "cosmology.omega_lambda", "%.15g",
                   1 - universe->matter - universe->radiation);
    if (universe->baryon > universe->matter)
        return params_refuse(params, "cosmology.omega_baryon", error,
                             "cosmology.omega_baryon is %g, but omega_matter, which includes the "
                             "baryons, is only %g",
                             universe->baryon, universe->matter);
    params_suggest(params, "time.end", "1");
    /* Ionized hydrogen and helium, as nearly all gas is by the time that it has been shocked. */
    params_suggest(params, "eos.mean_molecular_weight", "0.59");
    params_suggest(params, "time.max_step", "%g", longest_step);
    return check_scale_factor(params, "time.start", params->time.start, error) &&
           check_scale_factor(params, "time.end", params->time.end, error);
}
