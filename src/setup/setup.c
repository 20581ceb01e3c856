#include "setup/setup.h"

#include <math.h>

#include "io/read/initial_conditions.h"
#include "io/write/snapshot.h"
#include "params/read.h"
#include "physics/cooling/settings.h"
#include "physics/cosmology/settings.h"
#include "physics/header.h"
#include "physics/modules.h"
#include "physics/sinks/settings.h"
#include "physics/sph/settings.h"
#include "problems/premises.h"
#include "setup/check_expansion.h"
#include "setup/check_settings.h"
#include "setup/cooling_file.h"
#include "setup/cosmological_file.h"
#include "setup/magnetic_field.h"
#include "setup/relax.h"
#include "setup/stated.h"
#include "setup/stated_run.h"
#include "setup/units.h"

enum { STATISTICS_ROWS = 50 };

static bool describe_file(MPI_Comm comm, Params *params, Setup *setup, Catalog *catalog,
                          Error *error)
{
    if (!relax_check(comm, NULL, params, error) ||
        !initial_conditions_describe(comm, params->initial_conditions.file,
                                     eos_settings(params)->type == EOS_IDEAL, &setup->source,
                                     setup->counts, catalog, error) ||
        !setup_check_stated(comm, params, &setup->source, error) ||
        !setup_follow_cosmology(comm, params, &setup->source, error))
        return false;
    setup->source = setup_comoving_source(params, setup->source);
    return true;
}

static bool describe_source(MPI_Comm comm, Params *params, Setup *setup, Catalog *catalog,
                            Error *error)
{
    if (params->initial_conditions.file)
        return describe_file(comm, params, setup, catalog, error);
    if (!params->initial_conditions.problem)
        return params_refuse(params, "initial_conditions.file", error,
                             "initial_conditions needs a file or a problem");
    setup->problem = problem_select(params, error);
    if (setup->problem)
        problem_describe(comm, setup->problem, params, &setup->source, setup->counts);
    return setup->problem && problem_read_files(comm, setup->problem, params, error) &&
           relax_check(comm, setup->problem, params, error);
}

static bool check_source(const Params *params, const Setup *setup, Error *error)
{
    if (!premises_check_own_keys(setup->problem, params, error))
        return false;
    const char *key = setup->problem ? "initial_conditions.resolution" : "initial_conditions.file";
    const char *name =
        setup->problem ? params->initial_conditions.problem : params->initial_conditions.file;
    bool has_particles = false;
    for (int type = 0; type < PARTICLE_TYPES; type++)
        has_particles = has_particles || setup->counts[type] > 0;
    return has_particles || params_refuse(params, key, error, "%s holds no particles", name);
}

/* What stands in for an absent end has to pass the checks of the other times. */
static void resolve_open_end(Params *params)
{
    double start = params->time.start;
    double span = fmin(params->output.snapshot_interval,
                       fmin(params->time.max_step, params->time.fixed_step));
    double end = start + (isnan(span) ? fmax(fabs(start), 1) : span);
    for (size_t k = 0; k < params->output.snapshot_times.count; k++)
        end = fmax(end, ((const double *)params->output.snapshot_times.items)[k]);
    params_suggest(params, "time.end", "%.17g", end);
}

static bool resolve_start(Params *params, const SetHeader *source, Error *error)
{
    double start = run_is_cosmological(params) ? source->time
                   : source->cosmological      ? 0
                                          : source->time * setup_conversion(params, source).time;
    if (!isfinite(start) && !params_has(params, "time.start"))
        return params_refuse(params, "initial_conditions.file", error,
                             "the initial conditions have Time = %g; set time.start", start);
    params_suggest(params, "time.start", "%.17g", start);
    if (params->time.is_open)
        resolve_open_end(params);
    return true;
}

static void suggest_size(Params *params, const SetHeader *source)
{
    double scale = setup_conversion(params, source).length;
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    bool any = false;
    for (int axis = 0; axis < 3; axis++) {
        double size = source->box_size[axis] * scale;
        bool is_size = isnormal(size) && size > 0;
        fprintf(out, is_size ? "%.17g, " : "null, ", size);
        any = any || is_size;
    }
    char *list = memory_stream_finish(&text);
    if (any)
        params_suggest(params, "box.size", "[%s]", list);
    free(list);
}

static void suggest_boundaries(Params *params, const SetHeader *source)
{
    const char *names[3];
    for (int axis = 0; axis < 3; axis++) {
        /* A periodic axis that is stated without a size is refused later, not opened. */
        bool has_size = !isnan(params->box.size[axis]);
        bool periodic = axis < params->dimension &&
                        (source->has_boundaries
                             ? source->periodic[axis] && (has_size || axis < source->dimension)
                             : has_size);
        names[axis] =
            boundary_name(periodic ? BOUNDARY_PERIODIC : boundary_with_walls(source->walls[axis]));
    }
    params_suggest(params, "box.boundaries", "[%s, %s, %s]", names[0], names[1], names[2]);
}

static bool check_axes(const Params *params, const char *key, Error *error)
{
    int given = (int)params_length(params, key);
    int dimension = (int)params->dimension;
    return given == 0 || given >= dimension ||
           params_refuse(params, key, error, "%s lists %d of the %d axes", key, given, dimension);
}

static bool resolve_box(Params *params, const SetHeader *source, Error *error)
{
    if (!check_axes(params, "box.size", error) || !check_axes(params, "box.boundaries", error))
        return false;
    suggest_size(params, source);
    suggest_boundaries(params, source);
    for (int axis = 0; axis < params->dimension; axis++) {
        Boundary boundary = params->box.boundaries[axis];
        if ((boundary == BOUNDARY_PERIODIC || boundary_wall(boundary, WALL_HIGH)) &&
            isnan(params->box.size[axis]))
            return params_refuse(params, "box.boundaries", error,
                                 "the %c axis is not open, so it needs box.size, which the initial "
                                 "conditions do not give",
                                 "xyz"[axis]);
    }
    return true;
}

static bool check_fields(const Params *params, const Setup *setup, Error *error)
{
    Plan plan;
    plan_create(&plan, physics_modules, params, setup->counts[TYPE_GAS] > 0);
    bool known = snapshot_check_params(params, &plan.extras, error);
    plan_free(&plan);
    return known;
}

static bool complete(MPI_Comm comm, Params *params, Setup *setup, const Catalog *catalog,
                     Error *error)
{
    int dimension = setup->source.dimension;
    params_suggest(params, "kernel.dim", "%d", dimension >= 1 && dimension <= 3 ? dimension : 3);
    setup_suggest_gamma(params, &setup->source);
    if (!check_source(params, setup, error) || !cosmology_resolve_times(params, error) ||
        !setup_resolve_units(comm, params, &setup->source, error) ||
        !resolve_start(params, &setup->source, error) ||
        !resolve_box(params, &setup->source, error) ||
        !setup_follow_stated_run(comm, params, &setup->source, error))
        return false;
    if (catalog && !setup->problem)
        setup_follow_field(comm, params, &setup->source);
    if (!setup_read_cooling_file(comm, params, error) || !check_expansion(params, error) ||
        !physics_resolve(&(ResolveContext){comm, params, setup->counts, sink_type(params), catalog},
                         error) ||
        !check_settings(comm, params, error) || !check_fields(params, setup, error))
        return false;
    params_suggest(params, "output.statistics_interval", "%.17g",
                   (params->time.end - params->time.start) / STATISTICS_ROWS);
    setup->header = setup_header(params);
    if (setup->counts[TYPE_GAS] > 0 && !eos_is_liquid(eos_settings(params)->type) &&
        !cooling_ionizes(params))
        setup_show_molecular_weight(comm, params);
    return true;
}

bool setup_resolve(MPI_Comm comm, Params *params, Setup *setup, Error *error)
{
    *setup = (Setup){0};
    Catalog catalog = {0};
    bool ok = describe_source(comm, params, setup, &catalog, error);
    params->time.is_open &= !params_has(params, "time.end") && !run_is_cosmological(params);
    setup->box_is_guessed = !setup->source.has_boundaries && !run_is_cosmological(params) &&
                            !params_has(params, "box.boundaries") &&
                            !params_has(params, "box.size");
    ok = ok && complete(comm, params, setup, &catalog, error);
    if (ok && !setup->problem)
        setup_report_differences(comm, params, &setup->source);
    LIST_FREE(&catalog);
    return ok;
}

bool setup_resolve_again(MPI_Comm comm, Params *params, Setup *setup, Error *error)
{
    if (params->initial_conditions.problem)
        setup->problem = problem_select(params, error);
    return error->status == STATUS_OK && complete(comm, params, setup, NULL, error);
}

SetHeader setup_header(const Params *params)
{
    SetHeader header = {.time = params->time.start,
                        .dimension = (int)params->dimension,
                        .has_boundaries = true,
                        .has_units = true,
                        .units_are_assumed = params->units.are_assumed,
                        .units = params_units(params)};
    for (int axis = 0; axis < 3; axis++) {
        header.box_size[axis] = isnan(params->box.size[axis]) ? 0 : params->box.size[axis];
        header.periodic[axis] =
            axis < header.dimension && params->box.boundaries[axis] == BOUNDARY_PERIODIC;
        for (int side = 0; side < WALL_SIDES && axis < header.dimension; side++)
            header.walls[axis][side] = boundary_wall(params->box.boundaries[axis], side);
    }
    header_state_physics(&header, params);
    return header;
}
