#include "setup/check_settings.h"

#include <math.h>

#include "base/log.h"
#include "engine/kick.h"
#include "params/read.h"
#include "physics/liquid/settings.h"
#include "physics/sph/settings.h"

enum { MOST_SNAPSHOTS = 1000000 };

/* Relative to the time. Output times are rounded to 15 digits. */
static const double finest_interval = 1e-13;

static bool check_step(const Params *params, const char *key, double step, Error *error)
{
    double count = (params->time.end - params->time.start) / step;
    return !(count > MOST_STEPS) ||
           params_refuse(params, key, error, "%s makes %.4g steps; the limit is %.4g", key, count,
                         MOST_STEPS);
}

static bool check_time(const Params *params, Error *error)
{
    double start = params->time.start;
    double end = params->time.end;
    if (!(end > start))
        return params_refuse(params, "time.end", error,
                             "time.end = %g is not after the start, %g; raise it or set time.start",
                             end, start);
    if (!isnormal(end - start))
        return params_refuse(params, "time.end", error,
                             "the run from %g to %g is beyond double precision; choose other units",
                             start, end);
    if (!check_step(params, "time.max_step", params->time.max_step, error) ||
        !check_step(params, "time.fixed_step", params->time.fixed_step, error))
        return false;
    int64_t ratio = params->time.limiter_ratio;
    return (ratio & (ratio - 1)) == 0 ||
           params_refuse(params, "time.limiter_ratio", error,
                         "time.limiter_ratio must be a power of two, not %d", (int)ratio);
}

/* A value that equals its default passes, as used_parameters.yml holds them all. */
static void warn_of_idle_step_settings(MPI_Comm comm, const Params *params)
{
    Params defaults;
    params_init(&defaults);
    if (hydro_settings(params)->scheme == SCHEME_LIQUID)
        liquid_suggest_defaults(&defaults);
    bool fixed = !isnan(params->time.fixed_step);
    const struct {
        const char *key;
        bool is_idle;
    } settings[] = {
        {"time.max_step", params->time.max_step < params->time.fixed_step},
        {"time.courant",
         fixed && hydro_settings(params)->courant != hydro_settings(&defaults)->courant},
        {"time.force_factor", fixed && params->time.force_factor != defaults.time.force_factor},
        {"time.limiter_ratio",
         stepping_is_global(params) && params->time.limiter_ratio != defaults.time.limiter_ratio}};
    for (size_t k = 0; k < COUNT_OF(settings); k++)
        if (settings[k].is_idle)
            params_warn(comm, params, settings[k].key, "%s has no effect with %s", settings[k].key,
                        fixed ? "time.fixed_step" : "global steps");
    params_free(&defaults);
}

static bool check_snapshot_times(MPI_Comm comm, const Params *params, Error *error)
{
    double count = (params->time.end - params->time.start) / params->output.snapshot_interval;
    if (count > MOST_SNAPSHOTS)
        return params_refuse(params, "output.snapshot_interval", error,
                             "output.snapshot_interval makes %.4g snapshots; the limit is %d",
                             count, MOST_SNAPSHOTS);
    double latest = fmax(fabs(params->time.start), fabs(params->time.end));
    if (params->output.snapshot_interval < finest_interval * latest)
        return params_refuse(params, "output.snapshot_interval", error,
                             "output.snapshot_interval is lost in rounding at time %g; set "
                             "time.start to 0",
                             latest);
    const double *times = params->output.snapshot_times.items;
    size_t outside = 0;
    for (size_t i = 0; i < params->output.snapshot_times.count; i++) {
        if (i > 0 && times[i] <= times[i - 1])
            return params_refuse(params, "output.snapshot_times", error,
                                 "snapshot times must increase, but %g follows %g", times[i],
                                 times[i - 1]);
        outside += times[i] < params->time.start || times[i] > params->time.end;
    }
    if (outside > 0)
        log_warning(comm, "%zu of the snapshot times lie outside the run, from %g to %g", outside,
                    params->time.start, params->time.end);
    return true;
}

bool check_settings(MPI_Comm comm, const Params *params, Error *error)
{
    if (!params_check_required(params, error) || !check_time(params, error))
        return false;
    warn_of_idle_step_settings(comm, params);
    return check_snapshot_times(comm, params, error);
}
