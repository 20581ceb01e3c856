/* The steady, transonic flow of Bondi (1952) onto a sink. G M and the sound speed are 1, and so is
 * the density far away. The sink is so heavy, and G so small, that it hardly grows. */
#include "base/portable_math.h"
#include "physics/gravity/settings.h"
#include "physics/sinks/settings.h"
#include "problems/infall.h"

static const double SINK_MASS = 1e6, SONIC_RADIUS = 0.5, ACCRETION_RADIUS = 0.25, OUTER_RADIUS = 10,
                    END = 5;
static const double SCORED_TO = 3;

enum { RADIUS, SPEED, ENCLOSED };

/* r^2 rho v */
static double flux(void)
{
    return portable_exp(1.5) / 4;
}

/* Bernoulli's constant v^2 / 2 + ln rho - 1 / r is 0. This is its part that depends on ln v. */
static double speed_term(double log_speed, const void *context)
{
    (void)context;
    return portable_exp(2 * log_speed) / 2 - log_speed;
}

static GasState state_at(const void *solution, double r)
{
    (void)solution;
    const double widest_log = 20;
    double wanted = 1 / r + portable_log(r * r / flux());
    double log_speed = wanted <= 0.5      ? 0
                       : r < SONIC_RADIUS ? find_root(speed_term, NULL, wanted, 0, widest_log)
                                          : find_root(speed_term, NULL, wanted, -widest_log, 0);
    double speed = portable_exp(log_speed), density = flux() / (r * r * speed);
    return (GasState){density, -speed, density};
}

static bool configure(Params *params, Error *error)
{
    problem_suggest(params, "gravity.constant", 1 / SINK_MASS);
    return infall_configure(params, ACCRETION_RADIUS, END, error);
}

/* The rows crowd toward the center, where the gas falls freely. */
static void tabulate(const Params *params, Table *table)
{
    (void)params;
    double *r = table->column[RADIUS], *speed = table->column[SPEED],
           *enclosed = table->column[ENCLOSED];
    for (int k = 0; k < TABLE_ROWS; k++) {
        double x = (k + 1.0) / TABLE_ROWS;
        r[k] = OUTER_RADIUS * x * x;
        speed[k] = -state_at(NULL, r[k]).velocity;
        enclosed[k] = k == 0 ? 0
                             : enclosed[k - 1] + 2 * M_PI * flux() * (r[k] - r[k - 1]) *
                                                     (1 / speed[k] + 1 / speed[k - 1]);
    }
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    if (particle->type != TYPE_GAS) {
        *particle = (ProblemParticle){.mass = 1 / gravity_settings(scene->params)->constant};
        return;
    }
    double site = vector_length(particle->position),
           mass = scene->table->column[ENCLOSED][TABLE_ROWS - 1];
    double r = table_at(scene->table, ENCLOSED, mass * site * site * site, RADIUS);
    particle->mass = mass / (double)scene->block_ends[0];
    vector_scale(particle->position, r / site);
    memcpy(particle->velocity, particle->position, sizeof particle->velocity);
    vector_scale(particle->velocity, state_at(NULL, r).velocity / r);
}

static bool measure(const Report *report, Error *error)
{
    double radius = sink_settings(report->params)->accretion_radius;
    Table *table = NEW_ZEROED(Table, 1);
    tabulate(report->params, table);
    double first_mass =
        1 / gravity_settings(report->params)->constant + table_at(table, RADIUS, radius, ENCLOSED);
    free(table);
    report_print_pair(report, "accretion rate", infall_mean_rate(report, first_mass),
                      4 * M_PI * flux());
    const Profile profile = {.at = state_at,
                             .symmetry = {.flow = FLOW_RADIAL, .axes = 3},
                             .extent = SCORED_TO,
                             .scored_from = radius,
                             .scored_to = SCORED_TO};
    return profile_report(report, &profile, error);
}

static const char *objection(const Params *params, double age)
{
    if (sink_settings(params)->accretion_radius > SONIC_RADIUS)
        return "the sink reaches beyond the sonic radius";
    if (gravity_settings(params)->constant * age > 1e-3)
        return "the sink has grown";
    return age > OUTER_RADIUS - SCORED_TO ? "the wave from the edge of the gas has come in" : NULL;
}

const Problem problem_bondi = {
    .name = "bondi",
    .dimension = 3,
    .resolution = {0, 0, 100},
    .configure = configure,
    .layout = infall_layout,
    .tabulate = tabulate,
    .shape = shape,
    .report = measure,
    .follows = "sinks.accretion_radius",
    .objection = objection,
};
