/* The vortex of Orszag & Tang (1979), in the compressible form of Ryu, Jones & Frank (1995). */
#include "base/portable_math.h"
#include "problems/magnetized.h"

static const double DENSITY = 25 / (36 * M_PI), PRESSURE = 5 / (12 * M_PI), END = 0.5;

static bool configure(Params *params, Error *error)
{
    (void)error;
    problem_suggest(params, "time.end", END);
    return true;
}

static Layout layout(const Params *params)
{
    Block block = block_at_resolution(params, 1);
    block.density = DENSITY;
    block_make_slab(&block, 2, SLAB_CELLS);
    return layout_periodic(block);
}

static MhdState initial_state(double x, double y)
{
    return (MhdState){
        DENSITY,
        PRESSURE,
        {-portable_sin_turns(y), portable_sin_turns(x), 0},
        {-PER_ROOT_4_PI * portable_sin_turns(y), PER_ROOT_4_PI * portable_sin_turns(2 * x), 0}};
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    magnetized_shape(scene->params, initial_state(particle->position[0], particle->position[1]),
                     particle);
}

const Problem problem_orszag_tang = {
    .name = "orszag_tang",
    .dimension = 2,
    .resolution = {0, 256, 128},
    .is_magnetic = true,
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .follows = "eos.gamma",
};
