/* A star of unit mass and radius in equilibrium: the polytrope of index n = 1 / (gamma - 1). */
#include <gsl/gsl_errno.h>

#include "base/memory.h"
#include "base/portable_math.h"
#include "physics/gravity/settings.h"
#include "physics/sph/settings.h"
#include "problems/definition.h"

/* In units of sqrt(R^3 / G M). */
static const double END = 10;
/* In units of 1 / resolution, which is near the central particle spacing. */
static const double SOFTENING = 0.25;
/* Below 4/3 the star is unstable. */
static const double LEAST_GAMMA = 4. / 3, MOST_GAMMA = 3;

static bool configure(Params *params, Error *error)
{
    problem_suggest_gravity(params, SOFTENING / (double)params->initial_conditions.resolution);
    problem_suggest(params, "time.end", END / sqrt(gravity_settings(params)->constant));
    return problem_check_gamma(params, LEAST_GAMMA, MOST_GAMMA, error);
}

static Layout layout(const Params *params)
{
    return layout_open(block_ball(params));
}

/* The Lane-Emden equation is solved in s = sqrt(1 - theta), so that the surface is at s = 1.
 * UNIFORM_RADIUS is the radius that holds the same mass in a uniform ball. */
enum { S, RADIUS, MASS, UNKNOWNS = MASS, UNIFORM_RADIUS, DENSITY, PRESSURE };

static int lane_emden_slopes(double s, const double *y, double *slopes, void *index)
{
    double area = y[RADIUS - 1] * y[RADIUS - 1];
    double density = portable_pow(fmax(1 - s * s, 0), *(const double *)index);
    slopes[RADIUS - 1] = 2 * s * area / y[MASS - 1];
    slopes[MASS - 1] = area * density * slopes[RADIUS - 1];
    return GSL_SUCCESS;
}

static void tabulate(const Params *params, Table *table)
{
    double(*column)[TABLE_ROWS] = table->column;
    double index = 1 / (eos_settings(params)->gamma - 1);
    for (int row = 0; row < TABLE_ROWS; row++)
        column[S][row] = (row + 1.0) / TABLE_ROWS;
    /* Near the center, theta = 1 - xi^2 / 6. */
    double first = sqrt(6) * column[S][0];
    column[RADIUS][0] = first;
    column[MASS][0] = first * first * first / 3;
    table_integrate(table, &(gsl_odeiv2_system){lane_emden_slopes, NULL, UNKNOWNS, &index}, 0);

    double radius = column[RADIUS][TABLE_ROWS - 1], mass = column[MASS][TABLE_ROWS - 1];
    double central_density = radius * radius * radius / (4 * M_PI * mass);
    double central_ratio =
        gravity_settings(params)->constant * radius / ((index + 1) * mass); /* P / rho */
    for (int row = 0; row < TABLE_ROWS; row++) {
        double theta = 1 - column[S][row] * column[S][row];
        column[RADIUS][row] /= radius;
        column[MASS][row] /= mass;
        column[UNIFORM_RADIUS][row] = portable_cbrt(column[MASS][row]);
        column[DENSITY][row] = central_density * portable_pow(theta, index);
        column[PRESSURE][row] = central_ratio * theta * column[DENSITY][row];
    }
}

static GasState state_at(const void *table, double radius)
{
    return (GasState){table_at(table, RADIUS, radius, DENSITY), 0,
                      table_at(table, RADIUS, radius, PRESSURE)};
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    double site = vector_length(particle->position);
    double radius = table_at(scene->table, UNIFORM_RADIUS, site, RADIUS);
    vector_scale(particle->position, radius / site);
    particle->mass = 1 / (double)scene->count;
    particle->internal_energy =
        gas_internal_energy(state_at(scene->table, radius), eos_settings(scene->params)->gamma);
}

static bool measure(const Report *report, Error *error)
{
    static const struct {
        const char *name;
        double fraction;
    } radii[] = {{"half-mass radius", 0.5}, {"90% mass radius", 0.9}};
    Table *table = NEW_ZEROED(Table, 1);
    tabulate(report->params, table);
    for (size_t i = 0; i < COUNT_OF(radii); i++)
        report_print_pair(report, radii[i].name, report_mass_radius(report, radii[i].fraction),
                          table_at(table, MASS, radii[i].fraction, RADIUS));
    Profile profile = {.at = state_at,
                       .solution = table,
                       .symmetry = {.flow = FLOW_RADIAL, .axes = 3},
                       .extent = 1,
                       .scored_to = INFINITY};
    bool written = profile_report(report, &profile, error);
    free(table);
    return written;
}

const Problem problem_polytrope = {
    .name = "polytrope",
    .dimension = 3,
    .resolution = {0, 0, 32},
    .configure = configure,
    .layout = layout,
    .tabulate = tabulate,
    .shape = shape,
    .report = measure,
    .follows = "eos.gamma",
};
