/* The vortex of Gresho & Chan (1990), in which pressure balances rotation for ever. */
#include "base/memory.h"
#include "base/portable_math.h"
#include "physics/sph/settings.h"
#include "problems/definition.h"

static const Symmetry AXIS = {FLOW_AZIMUTHAL, 2, {0.5, 0.5, 0}};
static const double PEAK_RADIUS = 0.2, CENTRAL_PRESSURE = 5;
/* In 3D the box is this many times wider than thick, unless that leaves too few cells. */
enum { ASPECT = 4, LEAST_CELLS_ACROSS = 8 };

static Layout layout(const Params *params)
{
    Block block = block_at_resolution(params, 1);
    block_make_slab(&block, 2, MAX(block.cells[0] / ASPECT, LEAST_CELLS_ACROSS));
    return layout_periodic(block);
}

/* The speed rises to 1 and falls back to 0, linearly; dP/dr = v^2 / r. */
static GasState state_at(const void *solution, double radius)
{
    (void)solution;
    double s = fmin(radius / PEAK_RADIUS, 2), pressure = CENTRAL_PRESSURE + s * s / 2;
    if (s < 1)
        return (GasState){1, s, pressure};
    return (GasState){1, 2 - s, pressure + 4 * (1 - s + portable_log(s))};
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    GasState state = state_at(NULL, symmetry_locate(&AXIS, particle->position, particle->velocity));
    vector_scale(particle->velocity, state.velocity);
    particle->internal_energy = gas_internal_energy(state, eos_settings(scene->params)->gamma);
}

static bool measure(const Report *report, Error *error)
{
    Profile profile = {.at = state_at, .symmetry = AXIS, .extent = 0.5, .scored_to = 0.5};
    return profile_report(report, &profile, error);
}

const Problem problem_gresho = {
    .name = "gresho",
    .dimension = 2,
    .resolution = {0, 128, 60},
    .configure = problem_end_at_time_one,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "eos.gamma",
};
