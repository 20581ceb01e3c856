/* The three bodies of Burrau (1913): masses of 3, 4 and 5 start at rest, each opposite the side of
 * that length in a right triangle. Szebehely & Peters (1967) found their paths. */
#include "problems/stars.h"

enum { BODIES = 3 };

static const ProblemParticle FIRST[BODIES] = {{.mass = 3, .position = {1, 3}},
                                              {.mass = 4, .position = {-2, -1}},
                                              {.mass = 5, .position = {1, -1}}};

/* Where the lightest is at that time, for G = 1. */
static const double END = 10, LAST_PLACE[2] = {0.778480, 0.141392};

static bool configure(Params *params, Error *error)
{
    if (!stars_configure(params, error))
        return false;
    problem_suggest(params, "time.end", END / sqrt(stars_constant(params)));
    return true;
}

static Layout layout(const Params *params)
{
    return layout_with_sinks(params, (Layout){0}, BODIES);
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    (void)scene;
    particle->mass = FIRST[particle->id - 1].mass;
    memcpy(particle->position, FIRST[particle->id - 1].position, sizeof particle->position);
}

static bool measure(const Report *report, Error *error)
{
    (void)error;
    ProblemParticle bodies[BODIES];
    memcpy(bodies, FIRST, sizeof bodies);
    ProblemParticles sinks = report_sinks(report), first = {bodies, BODIES, BODIES};
    report_score(
        report, "energy error",
        fabs(system_energy(report->params, &sinks) / system_energy(report->params, &first) - 1));
    const double *place = sinks.items[0].position;
    if (fabs(report->age * sqrt(stars_constant(report->params)) - END) < 1e-9)
        report_score(report, "position error",
                     hypot(place[0] - LAST_PLACE[0], place[1] - LAST_PLACE[1]));
    LIST_FREE(&sinks);
    return true;
}

const Problem problem_pythagorean = {
    .name = "pythagorean",
    .dimension = 3,
    .resolution = {0, 1, 1},
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "eos.*|sinks.accretion_radius",
};
