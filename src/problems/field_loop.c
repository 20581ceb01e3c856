/* The loop of Gardiner & Stone (2005): a field too weak to move the gas, carried along the diagonal
 * of the box. */
#include "problems/magnetized.h"

static const Symmetry AXIS = {FLOW_AZIMUTHAL, 2, {1, 0.5, 0}};
/* The gas crosses the box in unit time. */
static const MhdState STREAM = {.density = 1, .pressure = 1, .velocity = {2, 1, 0}};
static const double LENGTH = 2, RADIUS = 0.3, STRENGTH = 1e-3, CROSSINGS = 5;

static bool configure(Params *params, Error *error)
{
    (void)error;
    problem_suggest(params, "time.end", CROSSINGS);
    return true;
}

static Layout layout(const Params *params)
{
    Layout box = layout_oblong(params, LENGTH);
    block_make_slab(&box.blocks[0], 2, SLAB_CELLS);
    if (params->dimension == 3)
        box.box_size[2] = SLAB_CELLS * box.blocks[0].spacing;
    return box;
}

static MhdState state_at(const void *age, const double position[3])
{
    double start[3] = {0};
    for (int axis = 0; axis < 2; axis++) {
        double side = 2 * AXIS.center[axis];
        start[axis] = position[axis] - STREAM.velocity[axis] * *(const double *)age;
        start[axis] -= side * floor(start[axis] / side);
    }
    MhdState state = STREAM;
    double radius = symmetry_locate(&AXIS, start, state.field);
    vector_scale(state.field, radius < RADIUS ? STRENGTH : 0);
    return state;
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    magnetized_shape(scene->params, state_at(&(double){0}, particle->position), particle);
}

enum { NOW, AT_FIRST };

/* The first field is that of the particle's site, so that the lattice's rough edge cancels. */
static void energy_terms(const ProblemParticle *particle, const void *block,
                         double terms[REPORT_TERMS])
{
    double site[3], volume = particle->mass / particle->density;
    block_site(block, (int64_t)particle->id - 1, site);
    MhdState first = state_at(&(double){0}, site);
    terms[NOW] = volume * vector_dot(particle->field, particle->field);
    terms[AT_FIRST] = volume * vector_dot(first.field, first.field);
}

static bool measure(const Report *report, Error *error)
{
    (void)error;
    Layout box = layout(report->params);
    double sum[REPORT_TERMS];
    report_sum(report, energy_terms, &box.blocks[0], sum);
    report_score(report, "share of magnetic energy kept", sum[NOW] / sum[AT_FIRST]);
    magnetized_score(report, (MhdSolution){state_at, &report->age}, 0, INFINITY);
    return true;
}

const Problem problem_field_loop = {
    .name = "field_loop",
    .dimension = 2,
    .resolution = {0, 64, 64},
    .is_magnetic = true,
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "eos.gamma",
};
