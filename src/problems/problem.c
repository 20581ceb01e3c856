#include "problems/problem.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "params/convert.h"
#include "physics/mhd/settings.h"
#include "problems/expanding.h"
#include "problems/premises.h"

#define PROBLEM_ADDRESS(name) &problem_##name,
#define PROBLEM_NAME(name) ", " #name

static const Problem *const problems[] = {PROBLEMS(PROBLEM_ADDRESS)};
static const char names[] = PROBLEMS(PROBLEM_NAME);

static const double MOST_SITES = 1e12;
/* Lets a box size that was printed and read again pass as the same. */
static const double SIZE_TOLERANCE = 1e-12;

Relaxation problem_relaxation(const Problem *problem)
{
    return problem ? problem->relaxation : RELAX_NOTHING;
}

static const Problem *find_problem(const Params *params, Error *error)
{
    const char *name = params->initial_conditions.problem;
    for (size_t i = 0; i < COUNT_OF(problems); i++)
        if (strcasecmp(name, problems[i]->name) == 0)
            return problems[i];
    params_refuse(params, "initial_conditions.problem", error,
                  "unknown problem '%.100s'; choose one of %s", name, names + strlen(", "));
    return NULL;
}

static bool settle_resolution(const Problem *problem, Params *params, Error *error)
{
    params_suggest(params, "kernel.dim", "%d", problem->dimension);
    int64_t resolution = problem->resolution[params->dimension - 1];
    if (resolution == 0)
        return params_refuse(params, "kernel.dim", error,
                             "%s has no %dD form; leave kernel.dim out, or set it to %d",
                             problem->name, (int)params->dimension, problem->dimension);
    if (params->initial_conditions.count > 0)
        return problem->takes_count ||
               params_refuse(
                   params, "initial_conditions.count", error,
                   "%s takes no initial_conditions.count; set initial_conditions.resolution",
                   problem->name);
    params_suggest(params, "initial_conditions.resolution", "%lld", (long long)resolution);
    return true;
}

static bool check_sites(const Problem *problem, const Params *params, Error *error)
{
    Layout layout = problem->layout(params);
    double sites = 0;
    for (int b = 0; b < layout.block_count; b++)
        sites += block_capacity(&layout.blocks[b]);
    if (sites > MOST_SITES)
        return params_refuse(params, "initial_conditions.resolution", error,
                             "this initial_conditions.resolution gives %s %.4g lattice sites, "
                             "and the limit is %.4g; it counts particles %s",
                             problem->name, sites, MOST_SITES,
                             problem->universe ? "along a side" : "per unit length");
    return true;
}

static bool settle_box(const Problem *problem, Params *params, Error *error)
{
    Layout layout = problem->layout(params);
    const double *size = layout.box_size;
    bool periodic = size[0] > 0;
    const char *kind = periodic ? "periodic" : "open";
    params_suggest(params, "box.boundaries", "%s", kind);
    if (periodic)
        params_suggest(params, "box.size", "[%.17g, %.17g, %.17g]", size[0], size[1], size[2]);
    for (int axis = 0; axis < params->dimension; axis++) {
        if (!problem->any_boundaries &&
            params->box.boundaries[axis] != (periodic ? BOUNDARY_PERIODIC : BOUNDARY_OPEN))
            return params_refuse(params, "box.boundaries", error,
                                 "%s needs %s boundaries; leave box.boundaries out", problem->name,
                                 kind);
        if (periodic && fabs(params->box.size[axis] / size[axis] - 1) > SIZE_TOLERANCE)
            return params_refuse(params, "box.size", error,
                                 "%s fills a box of [%.4g, %.4g, %.4g]; leave box.size out",
                                 problem->name, size[0], size[1], size[2]);
    }
    return true;
}

static bool settle_units(const Problem *problem, Params *params, Error *error)
{
    static const struct {
        const char *length, *mass, *time;
    } systems[] = {[UNITS_SI] = {"m", "kg", "s"},
                   [UNITS_STELLAR] = {"au", "Msun", "yr"},
                   [UNITS_INTERSTELLAR] = {"pc", "Msun", "Myr"}};
    if (problem->universe && !expanding_suggest_universe(params, problem->universe, error))
        return false;
    ProblemUnits units = problem->units;
    if (units == UNITS_STELLAR_IF_NEEDED)
        units = params_needs_units(params, "initial_conditions") && !params_has_units(params)
                    ? UNITS_STELLAR
                    : UNITS_NONE;
    if (units != UNITS_NONE) {
        params_suggest(params, "units.length", "%s", systems[units].length);
        params_suggest(params, "units.mass", "%s", systems[units].mass);
        params_suggest(params, "units.time", "%s", systems[units].time);
    }
    return params_convert(params, false, error);
}

static void suggest_magnetism(const Problem *problem, Params *params)
{
    params_suggest(params, "mhd.enabled", "true");
    if (problem->units == UNITS_NONE && mhd_settings(params)->enabled)
        params_suggest(params, "mhd.permeability", "1");
}

const Problem *problem_select(Params *params, Error *error)
{
    const Problem *problem = find_problem(params, error);
    if (!problem || !settle_resolution(problem, params, error) ||
        !settle_units(problem, params, error))
        return NULL;
    if (problem->is_magnetic)
        suggest_magnetism(problem, params);
    bool usable = problem->own_box
                      ? problem->configure(params, error) && check_sites(problem, params, error)
                      : check_sites(problem, params, error) && settle_box(problem, params, error) &&
                            problem->configure(params, error);
    return usable ? problem : NULL;
}

bool problem_read_files(MPI_Comm comm, const Problem *problem, Params *params, Error *error)
{
    return !problem->read_files || problem->read_files(comm, params, error);
}

bool problem_report(MPI_Comm comm, const Problem *problem, const Params *params, double time,
                    bool was_altered, const ParticleView *view, const char *directory, Error *error)
{
    double start = isnan(params->time.start) ? 0 : params->time.start;
    Report report = {comm, problem->name, params, view, time, time - start, directory, true};
    if (!problem->report)
        return true;
    char *objection = premises_objection(problem, params, report.age, was_altered);
    if (objection)
        log_warning(comm, "%s is not scored: %s", problem->name, objection);
    report.is_scored = !objection;
    free(objection);
    return problem->report(&report, error);
}
