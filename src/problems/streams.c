/* Two streams of unit density, speed and length that collide at x = 1. Two shocks leave the gas
 * between them at rest, while the far end of each stream expands into the vacuum behind it. */
#include "physics/sph/eos.h"
#include "physics/sph/settings.h"
#include "problems/definition.h"
#include "problems/riemann.h"

static const double SOUND_SPEED = 0.25;
/* Of the time at which the rarefactions meet the shocks. */
static const double END = 0.7;
/* In cells, across the flow. Rows that meet exactly head-on could not slip past each other. */
static const double JITTER = 0.1;
/* Leaves room for the wide kernels of the thin gas at the ends. */
enum { CELLS_ACROSS = 16 };

typedef struct {
    Medium gas; /* in the frame of the left stream */
    double age, shock_speed;
} Collision;

static Collision solve(const Params *params, double age)
{
    Medium gas = riemann_medium(
        params, (GasState){1, 0, SOUND_SPEED * SOUND_SPEED / eos_settings(params)->gamma});
    return (Collision){gas, age, riemann_shock_speed(&gas, 1) - 1};
}

static double meeting_time(const Collision *collision)
{
    return 1 / (1 + collision->gas.sound_speed + collision->shock_speed);
}

static bool configure(Params *params, Error *error)
{
    if (eos_settings(params)->type == EOS_ISOTHERMAL)
        problem_suggest(params, "eos.sound_speed", SOUND_SPEED);
    if (!eos_resolve_params(params, error))
        return false;
    Collision collision = solve(params, 0);
    problem_suggest(params, "time.end", END * meeting_time(&collision));
    return true;
}

static Layout layout(const Params *params)
{
    Block stream = block_at_resolution(params, 1);
    block_make_slab(&stream, 1, CELLS_ACROSS);
    Layout tube = layout_periodic(stream);
    tube.box_size[0] = 2;
    stream.corner[0] = 1;
    tube.blocks[tube.block_count++] = stream;
    return tube;
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    Random random = scene_random(scene, particle->id);
    for (int axis = 1; axis < 3; axis++)
        particle->position[axis] +=
            JITTER * scene->layout.blocks[0].spacing * (2 * random_uniform(&random) - 1);
    particle->velocity[0] = particle->position[0] < 1 ? 1 : -1;
    particle->internal_energy =
        gas_internal_energy(solve(scene->params, 0).gas.state, eos_settings(scene->params)->gamma);
}

static GasState state_at(const void *solution, double x)
{
    const Collision *collision = solution;
    double distance = fabs(x - 1), age = collision->age;
    /* Both waves are written for the right stream, in its own frame. */
    GasState state =
        distance < collision->shock_speed * age
            ? riemann_shocked(&collision->gas, 1)
            : riemann_rarefied(&collision->gas,
                               riemann_fan_velocity(&collision->gas, (distance - 1 + age) / age));
    double inflow = state.density > 0 ? 1 - state.velocity : 0;
    state.velocity = x < 1 ? inflow : 0 - inflow;
    return state;
}

typedef struct {
    uint64_t last_on_left;
    double spacing;
} Streams;

static void crossing_term(const ProblemParticle *particle, const void *context,
                          double terms[REPORT_TERMS])
{
    const Streams *streams = context;
    double depth = (particle->position[0] - 1) * (particle->id <= streams->last_on_left ? 1 : -1);
    terms[0] = depth > streams->spacing ? particle->mass : 0;
}

/* Of the mass that the shocks should have swept up. */
static double fraction_through(const Report *report, const Collision *collision)
{
    Layout tube = layout(report->params);
    Streams streams = {(uint64_t)block_count(&tube.blocks[0]),
                       1 / (double)report->params->initial_conditions.resolution};
    double through[REPORT_TERMS];
    report_sum(report, crossing_term, &streams, through);
    double swept = 2 * (1 + collision->shock_speed) * collision->age;
    return through[0] / (swept * tube.box_size[1] * tube.box_size[2]);
}

static bool measure(const Report *report, Error *error)
{
    Collision collision = solve(report->params, report->age);
    double shock = collision.shock_speed * collision.age;
    /* Halfway to the rarefaction, which keeps the errors of a free surface out. */
    double reach = (shock + 1 - (1 + collision.gas.sound_speed) * collision.age) / 2;
    Profile profile = {.at = state_at,
                       .solution = &collision,
                       .symmetry = {.flow = FLOW_X, .axes = 1},
                       .extent = 2,
                       .scored_from = 1 - reach,
                       .scored_to = 1 + reach};
    profile_report_plateau(report, &profile, "shocked density", 1 - shock / 2, 1 + shock / 2);
    report_score(report, "fraction through", fraction_through(report, &collision));
    return profile_report(report, &profile, error);
}

static const char *objection(const Params *params, double age)
{
    Collision collision = solve(params, age);
    if (age > meeting_time(&collision))
        return "the rarefactions from the ends of the streams have met the shocks";
    return NULL;
}

const Problem problem_streams = {
    .name = "streams",
    .dimension = 3,
    .resolution = {400, 128, 64},
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "eos.gamma",
    .follows_isothermal = true,
    .objection = objection,
};
