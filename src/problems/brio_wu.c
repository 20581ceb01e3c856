/* The shock tube of Brio & Wu (1988): Sod's, with a field whose transverse part changes sign. */
#include "problems/magnetized.h"

static const MhdState LEFT = {1, 1, {0, 0, 0}, {0.75, 1, 0}};
static const MhdState RIGHT = {0.125, 0.1, {0, 0, 0}, {0.75, -1, 0}};
static const double END = 0.1, GAMMA = 2;

static bool configure(Params *params, Error *error)
{
    (void)error;
    problem_suggest(params, "time.end", END);
    problem_suggest(params, "eos.gamma", GAMMA);
    return true;
}

static Layout layout(const Params *params)
{
    return sod_layout(params, 0);
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    particle->mass = block_site_mass(&scene->layout.blocks[0]);
    magnetized_shape(scene->params, particle->position[0] < 1 ? LEFT : RIGHT, particle);
}

const Problem problem_brio_wu = {
    .name = "brio_wu",
    .dimension = 3,
    .resolution = {800, 400, 256},
    .is_magnetic = true,
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .follows = "eos.gamma",
};
