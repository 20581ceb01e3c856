/* The implosion of Noh (1987): cold gas of unit density falls toward the origin at unit speed, and
 * a shock of infinite strength brings it to rest. The gas starts within a radius of 1. */
#include "base/portable_math.h"
#include "physics/sph/settings.h"
#include "problems/definition.h"

static const double COLD_PRESSURE = 1e-6;
/* Of the time at which the shock reaches the edge of the gas. */
static const double END = 0.8;

typedef struct {
    int dimension;
    double gamma, age;
} Implosion;

static double shock_speed(double gamma)
{
    return (gamma - 1) / 2;
}

static double breakout_time(double gamma)
{
    return 1 / (1 + shock_speed(gamma));
}

static Symmetry symmetry(const Params *params)
{
    return (Symmetry){.flow = FLOW_RADIAL, .axes = (int)params->dimension};
}

static bool configure(Params *params, Error *error)
{
    (void)error;
    problem_suggest(params, "time.end", END * breakout_time(eos_settings(params)->gamma));
    return true;
}

static Layout layout(const Params *params)
{
    Block block = block_at_resolution(params, 1);
    block.ball = true;
    for (int axis = 0; axis < block.dimension; axis++) {
        block.corner[axis] = -1;
        block.cells[axis] *= 2;
    }
    return layout_open(block);
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    Symmetry around = symmetry(scene->params);
    symmetry_locate(&around, particle->position, particle->velocity);
    vector_scale(particle->velocity, -1);
    particle->internal_energy =
        gas_internal_energy((GasState){1, 0, COLD_PRESSURE}, eos_settings(scene->params)->gamma);
}

static GasState state_at(const void *solution, double radius)
{
    const Implosion *flow = solution;
    double gamma = flow->gamma;
    if (radius < shock_speed(gamma) * flow->age) {
        double density = portable_pow((gamma + 1) / (gamma - 1), flow->dimension);
        return (GasState){density, 0, shock_speed(gamma) * density};
    }
    if (radius > 1 - flow->age)
        return (GasState){0, 0, 0};
    double density = portable_pow(1 + flow->age / radius, flow->dimension - 1);
    return (GasState){density, -1, COLD_PRESSURE * portable_pow(density, gamma)};
}

static bool measure(const Report *report, Error *error)
{
    const Params *params = report->params;
    Implosion flow = {(int)params->dimension, eos_settings(params)->gamma, report->age};
    double shock = shock_speed(flow.gamma) * flow.age, edge = 1 - flow.age;
    Profile profile = {.at = state_at,
                       .solution = &flow,
                       .symmetry = symmetry(params),
                       .extent = edge,
                       .scored_to = (shock + edge) / 2};
    /* Clear of the shock, and of the center, which every scheme overheats. */
    profile_report_plateau(report, &profile, "shocked density", shock / 4, 3 * shock / 4);
    return profile_report(report, &profile, error);
}

static const char *objection(const Params *params, double age)
{
    return age > breakout_time(eos_settings(params)->gamma)
               ? "the shock has reached the edge of the gas"
               : NULL;
}

const Problem problem_noh = {
    .name = "noh",
    .dimension = 3,
    .resolution = {400, 100, 25},
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "eos.gamma",
    .objection = objection,
};
