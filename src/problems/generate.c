/* Makes the particles of a problem from its layout; problem.h declares the functions. */
#include <string.h>

#include "base/memory.h"
#include "particles/magnetism.h"
#include "physics/mhd/settings.h"
#include "physics/sinks/settings.h"
#include "physics/sph/settings.h"
#include "problems/expanding.h"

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
