#include "setup/check_settings.h"

#include <math.h>

#include "base/log.h"
#include "engine/kick.h"
#include "params/read.h"
#include "physics/liquid/liquid.h"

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
    if (params->hydro.scheme == SCHEME_LIQUID)
        liquid_suggest_defaults(&defaults);
    bool fixed = !isnan(params->time.fixed_step);
    const struct {
        const char *key;
        bool is_idle;
    } settings[] = {
        {"time.max_step", params->time.max_step < params->time.fixed_step},
        {"time.courant", fixed && params->time.courant != defaults.time.courant},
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

static bool check_softening(MPI_Comm comm, const Params *params,
                            const int64_t counts[PARTICLE_TYPES], Error *error)
{
    if (!params->gravity.self && params_has(params, "gravity.softening"))
        log_warning(comm, "gravity.softening has no effect without gravity.self");
    for (int type = 0; params->gravity.self && type < PARTICLE_TYPES; type++) {
        bool follows_h = type == TYPE_GAS && params->gravity.adaptive_softening;
        if (counts[type] > 0 && !follows_h && isnan(params->gravity.softening[type]))
            return params_refuse(
                params,
                params_has(params, "gravity.softening") ? "gravity.softening" : "gravity.self",
                error, "self-gravity needs gravity.softening for the particles of type %d", type);
    }
    return true;
}

/* NULL if nothing is missing. */
static const char *complete_field(ExternalField *field, int dimension)
{
    if (field->type == EXTERNAL_UNIFORM) {
        for (int axis = 0; axis < 3; axis++)
            if (axis >= dimension)
                field->acceleration[axis] = 0;
            else if (isnan(field->acceleration[axis]))
                return "an acceleration for each axis";
        return NULL;
    }
    if (isnan(field->mass))
        return "a mass";
    return field->type != EXTERNAL_POINT_MASS && isnan(field->radius) ? "a radius" : NULL;
}

static bool check_external_fields(Params *params, Error *error)
{
    ExternalField *fields = params->gravity.external.items;
    for (size_t i = 0; i < params->gravity.external.count; i++) {
        const char *missing = complete_field(&fields[i], (int)params->kernel.dim);
        if (missing)
            return params_refuse(params, "gravity.external", error,
                                 "entry %zu of gravity.external needs %s", i + 1, missing);
    }
    return true;
}

bool check_settings(MPI_Comm comm, Params *params, const int64_t counts[PARTICLE_TYPES],
                    Error *error)
{
    if (!params_check_required(params, error) || !check_time(params, error))
        return false;
    warn_of_idle_step_settings(comm, params);
    return check_snapshot_times(comm, params, error) &&
           check_softening(comm, params, counts, error) && check_external_fields(params, error);
}
