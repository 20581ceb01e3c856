/* The shock tube 2a of Ryu & Jones (1995), which makes all seven waves. */
#include "problems/magnetized.h"

static const MhdState LEFT = {
    1.08, 0.95, {1.2, 0.01, 0.5}, {2 * PER_ROOT_4_PI, 3.6 * PER_ROOT_4_PI, 2 * PER_ROOT_4_PI}};
static const MhdState RIGHT = {
    1, 1, {0, 0, 0}, {2 * PER_ROOT_4_PI, 4 * PER_ROOT_4_PI, 2 * PER_ROOT_4_PI}};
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
    double mass = LEFT.density + RIGHT.density;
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
    double excess = particle->position[0] - LEFT.density;
    MhdState state = excess < 0 ? LEFT : RIGHT;
    particle->position[0] = 1 + excess / state.density;
    magnetized_shape(scene->params, state, particle);
}

const Problem problem_ryu_jones = {
    .name = "ryu_jones",
    .dimension = 3,
    .resolution = {800, 400, 256},
    .is_magnetic = true,
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .follows = "eos.gamma",
};
