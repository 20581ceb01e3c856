/* The shock tube of Brio & Wu (1988): Sod's, with a field whose transverse part changes sign. */
#include "problems/mhd_tube.h"

static const MhdTube TUBE = {.left = {.density = 1, .pressure = 1, .field = {0.75, 1, 0}},
                             .right = {.density = 0.125, .pressure = 0.1, .field = {0.75, -1, 0}},
                             .scored_from = 0.5,
                             .scored_to = 1.5};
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
    magnetized_shape(scene->params, particle->position[0] < 1 ? TUBE.left : TUBE.right, particle);
}

static bool measure(const Report *report, Error *error)
{
    return mhd_tube_report(report, &TUBE, error);
}

static const char *objection(const Params *params, double age)
{
    return mhd_tube_objection(params, &TUBE, age);
}

const Problem problem_brio_wu = {
    .name = "brio_wu",
    .dimension = 3,
    .resolution = {3200, 400, 256},
    .is_magnetic = true,
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "eos.gamma",
    .objection = objection,
};
