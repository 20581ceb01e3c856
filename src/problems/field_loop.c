/* The loop of Gardiner & Stone (2005): a field too weak to move the gas, carried along the diagonal
 * of the box. */
#include "problems/magnetized.h"

static const Symmetry AXIS = {FLOW_AZIMUTHAL, 2, {1, 0.5, 0}};
/* The gas crosses the box in unit time. */
static const MhdState STREAM = {1, 1, {2, 1, 0}, {0, 0, 0}};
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

static MhdState initial_state(const double position[3])
{
    MhdState state = STREAM;
    double radius = symmetry_locate(&AXIS, position, state.field);
    vector_scale(state.field, radius < RADIUS ? STRENGTH : 0);
    return state;
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    magnetized_shape(scene->params, initial_state(particle->position), particle);
}

const Problem problem_field_loop = {
    .name = "field_loop",
    .dimension = 2,
    .resolution = {0, 64, 64},
    .is_magnetic = true,
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .follows = "eos.gamma",
};
