#include "problems/problem.h"

#include <string.h>

#include "base/log.h"
#include "base/memory.h"
#include "params/convert.h"
#include "particles/magnetism.h"
#include "physics/mhd/settings.h"
#include "physics/sinks/settings.h"
#include "physics/sph/settings.h"
#include "problems/expanding.h"
#include "problems/premises.h"

#define PROBLEM_ADDRESS(name) &problem_##name,
#define PROBLEM_NAME(name) ", " #name

static const Problem *const problems[] = {PROBLEMS(PROBLEM_ADDRESS)};
static const char names[] = PROBLEMS(PROBLEM_NAME);

static const double MOST_SITES = 1e12;
/* Lets a box size that was printed and read again pass as the same. */
static const double SIZE_TOLERANCE = 1e-12;

void problem_suggest(Params *params, const char *key, double value)
{
    params_suggest(params, key, "%.17g", value);
}

bool problem_end_at_time_one(Params *params, Error *error)
{
    (void)error;
    problem_suggest(params, "time.end", 1);
    return true;
}

void problem_suggest_gravity(Params *params, double softening)
{
    params_suggest(params, "gravity.self", "true");
    params_suggest(params, "gravity.constant", "1");
    problem_suggest(params, "gravity.softening", softening);
}

void problem_suggest_field(Params *params, int axis, double acceleration)
{
    double wanted[3] = {0};
    wanted[axis] = acceleration;
    params_suggest(params, "gravity.external",
                   "{type: uniform, acceleration: [%.17g, %.17g, %.17g]}", wanted[0], wanted[1],
                   wanted[2]);
}

bool problem_suggest_size(Params *params, const double size[3], Error *error)
{
    params_suggest(params, "box.size", "[%.17g, %.17g, %.17g]", size[0], size[1], size[2]);
    for (int axis = 0; axis < params->dimension; axis++)
        if (params->box.size[axis] != size[axis])
            return params_refuse(params, "box.size", error,
                                 "%s has a box of its own; leave box.size out",
                                 params->initial_conditions.problem);
    return true;
}

bool problem_check_gamma(const Params *params, double least, double most, Error *error)
{
    if (eos_settings(params)->gamma >= least && eos_settings(params)->gamma <= most)
        return true;
    return params_refuse(params, "eos.gamma", error, "%s needs an eos.gamma from %.4g to %.4g",
                         params->initial_conditions.problem, least, most);
}

Random scene_random(const ProblemScene *scene, uint64_t id)
{
    return (Random){.seed = (uint64_t)scene->params->initial_conditions.seed, .id = id};
}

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

static SetHeader layout_header(const Problem *problem, const Layout *layout, const Params *params)
{
    SetHeader header = {.dimension = (int)params->dimension, .has_boundaries = true};
    for (int axis = 0; axis < 3; axis++) {
        header.box_size[axis] = layout->box_size[axis];
        header.periodic[axis] =
            layout->box_size[axis] > 0 && params->box.boundaries[axis] == BOUNDARY_PERIODIC;
    }
    if (problem->universe) {
        header.cosmological = true;
        header.cosmology = *universe_of(params);
        header.time = params->time.start;
    }
    return header;
}

void problem_describe(MPI_Comm comm, const Problem *problem, const Params *params,
                      SetHeader *header, int64_t counts[PARTICLE_TYPES])
{
    (void)comm;
    Layout layout = problem->layout(params);
    *header = layout_header(problem, &layout, params);
    memset(counts, 0, PARTICLE_TYPES * sizeof *counts);
    for (int b = 0; b < layout.block_count; b++)
        counts[layout.blocks[b].type] += block_count(&layout.blocks[b]);
}

static double wrap(double x, double size)
{
    if (size == 0)
        return x;
    x -= size * floor(x / size);
    return x >= 0 && x < size ? x : 0;
}

/* Each is NULL if the set has none. */
typedef struct {
    double *accretion_radius, *field;
    double field_unit; /* takes a field from a permeability of 1 to the run's */
} ExtraValues;

static ExtraValues add_extras(const Problem *problem, const Params *params, ParticleSet *set)
{
    ExtraValues extras = {0};
    if (sink_settings(params)->enabled) {
        QuantityRow radii = SINK_DATASETS[SINK_RADIUS];
        radii.only_type = sink_type(params);
        extras.accretion_radius = particle_set_need_extra(set, &radii);
    }
    if (problem->is_magnetic && mhd_settings(params)->enabled) {
        extras.field = particle_set_need_extra(set, &MAGNETIC_FIELD_ROW);
        extras.field_unit = sqrt(mhd_permeability(params));
    }
    return extras;
}

static void shape_particle(const Problem *problem, const ProblemScene *scene,
                           const ExtraValues *extras, ParticleSet *set, size_t i)
{
    ProblemParticle particle = {.id = set->id[i],
                                .type = set->type[i],
                                .mass = set->mass[i],
                                .internal_energy = set->internal_energy[i]};
    memcpy(particle.velocity, set->velocity[i], sizeof particle.velocity);
    memcpy(particle.position, set->position[i], sizeof particle.position);
    if (problem->shape)
        problem->shape(scene, &particle);
    for (int axis = 0; axis < set->header.dimension; axis++)
        set->position[i][axis] = wrap(particle.position[axis], set->header.box_size[axis]);
    /* A field couples the velocities along all three axes, whatever the dimension. */
    for (int axis = 0; axis < (extras->field ? 3 : set->header.dimension); axis++)
        set->velocity[i][axis] = particle.velocity[axis];
    for (size_t axis = 0; extras->field && axis < 3; axis++)
        extras->field[3 * i + axis] = particle.field[axis] * extras->field_unit;
    set->mass[i] = particle.mass;
    set->internal_energy[i] = particle.internal_energy;
    if (extras->accretion_radius)
        extras->accretion_radius[i] =
            particle.accretion_radius > 0 ? particle.accretion_radius : VALUE_ABSENT;
    if (set->density)
        set->density[i] =
            particle.density > 0 ? particle.density : eos_settings(scene->params)->rest_density;
}

void problem_generate(MPI_Comm comm, const Problem *problem, const Params *params, ParticleSet *set)
{
    ProblemScene scene = {.params = params, .layout = problem->layout(params)};
    for (int b = 0; b < scene.layout.block_count; b++)
        scene.block_ends[b] = scene.count += block_count(&scene.layout.blocks[b]);
    if (problem->tabulate) {
        scene.table = NEW_ZEROED(Table, 1);
        problem->tabulate(params, scene.table);
    }
    set->header = layout_header(problem, &scene.layout, params);
    layout_place(&scene.layout, comm_share(comm, scene.count), set);
    if (problem->perturb)
        problem->perturb(comm, &scene, set);
    if (hydro_settings(params)->scheme == SCHEME_LIQUID)
        set->density = NEW_ARRAY(double, set->count);
    const ExtraValues extras = add_extras(problem, params, set);
#pragma omp parallel for
    for (size_t i = 0; i < set->count; i++)
        shape_particle(problem, &scene, &extras, set, i);
    free(scene.table);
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
