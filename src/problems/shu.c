/* The collapse of Shu (1977): isothermal gas starts at rest with the density A c^2 / (4 pi G r^2),
 * and stays similar to itself in x = r / (c t). Its center gains mass at a constant rate. */
#include <gsl/gsl_errno.h>

#include "base/portable_math.h"
#include "physics/gravity/settings.h"
#include "physics/sinks/settings.h"
#include "problems/infall.h"

static const double A = 4, ACCRETION_RADIUS = 0.01, END = 0.2, SCORED_TO = 0.4;

static const double INNERMOST_X = 1e-4, OUTERMOST_X = 100;

/* ln x, and the velocity and the logarithm of the density in the units of the solution. */
enum { LOG_X, VELOCITY, LOG_DENSITY };

static int similarity_equations(double log_x, const double *y, double *slopes, void *context)
{
    (void)context;
    double x = portable_exp(log_x), lead = x - y[0], density = portable_exp(y[1]);
    double factor = x * lead / (lead * lead - 1);
    slopes[0] = (density * lead - 2 / x) * factor;
    slopes[1] = (density - 2 / x * lead) * factor;
    return GSL_SUCCESS;
}

static void solve(Table *table)
{
    enum { LAST = TABLE_ROWS - 1 };
    for (int k = 0; k < TABLE_ROWS; k++)
        table->column[LOG_X][k] =
            portable_log(INNERMOST_X) + portable_log(OUTERMOST_X / INNERMOST_X) * k / LAST;
    double square = OUTERMOST_X * OUTERMOST_X;
    table->column[VELOCITY][LAST] = -(A - 2) / OUTERMOST_X * (1 + (1 - A / 6) / square);
    table->column[LOG_DENSITY][LAST] = portable_log(A / square * (1 - (A - 2) / (2 * square)));
    table_integrate(table, &(gsl_odeiv2_system){similarity_equations, NULL, 2, NULL}, LAST);
}

typedef struct {
    Table table;
    double age, constant;
} Solution;

static GasState state_at(const void *context, double r)
{
    const Solution *solution = context;
    double t = solution->age, log_x = log(r / t);
    double density = exp(table_at(&solution->table, LOG_X, log_x, LOG_DENSITY)) /
                     (4 * M_PI * solution->constant * t * t);
    return (GasState){density, table_at(&solution->table, LOG_X, log_x, VELOCITY), density};
}

static bool configure(Params *params, Error *error)
{
    params_suggest(params, "gravity.self", "true");
    if (gravity_settings(params)->self && !params_has(params, "gravity.softening"))
        params_suggest(params, "gravity.adaptive_softening", "true");
    return infall_configure(params, ACCRETION_RADIUS, END, error);
}

/* A site at radius s encloses the share s^3 of the mass, and a particle at r must enclose r. The
 * sink starts with the mass of one particle, and swallows the cusp in its first steps. */
static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    particle->mass = A / gravity_settings(scene->params)->constant / (double)scene->block_ends[0];
    vector_scale(particle->position, particle->type == TYPE_GAS
                                         ? vector_dot(particle->position, particle->position)
                                         : 0);
}

static bool measure(const Report *report, Error *error)
{
    Solution *solution = NEW_ZEROED(Solution, 1);
    solve(&solution->table);
    solution->age = report->age;
    solution->constant = gravity_settings(report->params)->constant;
    const GasState inner = state_at(solution, INNERMOST_X * report->age);
    double r = INNERMOST_X * report->age;
    report_print_pair(report, "accretion rate", infall_mean_rate(report, 0),
                      4 * M_PI * r * r * inner.density * (INNERMOST_X - inner.velocity));
    const Profile profile = {.at = state_at,
                             .solution = solution,
                             .symmetry = {.flow = FLOW_RADIAL, .axes = 3},
                             .extent = SCORED_TO,
                             .scored_from = sink_settings(report->params)->accretion_radius,
                             .scored_to = SCORED_TO,
                             .log_density = true};
    bool ok = profile_report(report, &profile, error);
    free(solution);
    return ok;
}

static const char *objection(const Params *params, double age)
{
    (void)params;
    const double edge_arrives = 0.3;
    return age > edge_arrives ? "the wave from the edge of the gas has come in" : NULL;
}

const Problem problem_shu = {
    .name = "shu",
    .dimension = 3,
    .resolution = {0, 0, 46},
    .configure = configure,
    .layout = infall_layout,
    .shape = shape,
    .report = measure,
    .follows = "sinks.accretion_radius",
    .objection = objection,
};
