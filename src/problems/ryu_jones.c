/* The shock tube 2a of Ryu & Jones (1995), which makes all seven waves. */
#include "problems/mhd_tube.h"

static const MhdTube TUBE = {
    .left = {.density = 1.08,
             .pressure = 0.95,
             .velocity = {1.2, 0.01, 0.5},
             .field = {2 * PER_ROOT_4_PI, 3.6 * PER_ROOT_4_PI, 2 * PER_ROOT_4_PI}},
    .right = {.density = 1,
              .pressure = 1,
              .field = {2 * PER_ROOT_4_PI, 4 * PER_ROOT_4_PI, 2 * PER_ROOT_4_PI}},
    .scored_from = 0.7,
    .scored_to = 1.5};
static const double END = 0.2;

static bool configure(Params *params, Error *error)
{
    (void)error;
    problem_suggest(params, "time.end", END);
    return true;
}

/* One lattice of unit density holds the mass of both sides. */
static Layout layout(const Params *params)
{
    double mass = TUBE.left.density + TUBE.right.density;
    Block block = block_at_resolution(params, 1);
    block.cells[0] = llround(mass * (double)block.cells[0]);
    block.spacing = mass / (double)block.cells[0];
    block_make_slab(&block, 1, SLAB_CELLS);
    Layout tube = layout_periodic(block);
    for (int axis = 1; axis < block.dimension; axis++)
        tube.box_size[axis] *= mass;
    tube.box_size[0] = 2;
    return tube;
}

/* The left part of that lattice is squeezed along x. */
static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    double excess = particle->position[0] - TUBE.left.density;
    MhdState state = excess < 0 ? TUBE.left : TUBE.right;
    particle->position[0] = 1 + excess / state.density;
    magnetized_shape(scene->params, state, particle);
}

static bool measure(const Report *report, Error *error)
{
    return mhd_tube_report(report, &TUBE, error);
}

static const char *objection(const Params *params, double age)
{
    return mhd_tube_objection(params, &TUBE, age);
}

const Problem problem_ryu_jones = {
    .name = "ryu_jones",
    .dimension = 3,
    .resolution = {800, 400, 256},
    .is_magnetic = true,
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "eos.gamma",
    .objection = objection,
};
