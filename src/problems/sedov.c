/* The blast wave of Sedov (1959): unit energy set free at the center of cold gas of unit density.
 */
#include <gsl/gsl_errno.h>

#include "base/memory.h"
#include "base/portable_math.h"
#include "physics/sph/settings.h"
#include "physics/walls/settings.h"
#include "problems/definition.h"

static const double AMBIENT_PRESSURE = 1e-6, SCORED_RADIUS = 0.45;
/* The table starts at this fraction of the shock's radius. */
static const double CORE = 0.01;
/* Beyond these, the shell is too thin for the table, or the center is close to emptying. */
static const double LEAST_GAMMA = 1.05, MOST_GAMMA = 5;
/* In cells: takes in the sites up to one cell from the center, and no others. */
static const double HOT_RADIUS = 1.1;

/* In 1, 2 and 3 dimensions. */
static const struct {
    double end;    /* when the shock is near r = 0.35 */
    int hot_sites; /* of a centered lattice */
    double unit_sphere_area;
} forms[] = {{0.15, 3, 2}, {0.09, 9, 2 * M_PI}, {0.05, 15, 4 * M_PI}};

static Symmetry symmetry(const Params *params)
{
    int axes = (int)params->dimension;
    return (Symmetry){FLOW_RADIAL, axes, {0.5, axes > 1 ? 0.5 : 0, axes > 2 ? 0.5 : 0}};
}

static bool configure(Params *params, Error *error)
{
    problem_suggest(params, "time.end", forms[params->dimension - 1].end);
    return problem_check_gamma(params, LEAST_GAMMA, MOST_GAMMA, error);
}

/* It runs before box.wall_pressure has its default. */
static bool has_solid_wall(const Params *params)
{
    bool bears = wall_settings(params)->wall_pressure || !params_has(params, "box.wall_pressure");
    return boundaries_include(params, bears ? ALL_WALLS : solid_walls(params));
}

/* Shifted so that a site lies at the center. That also puts sites on the faces of the box, where a
 * solid wall would make them coincide with their images; a simple lattice of odd size has none. */
static Layout layout(const Params *params)
{
    if (has_solid_wall(params))
        return layout_periodic(block_unit(
            (int)params->dimension, MAX(params->initial_conditions.resolution, 3) | 1, false));
    Block block = block_at_resolution(params, 1);
    double cells = (block.cells[0] % 2 ? 0.5 : 1) - (block.centered ? 0.75 : 0.5);
    for (int axis = 0; axis < block.dimension; axis++)
        block.corner[axis] = cells * block.spacing;
    return layout_periodic(block);
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    const Params *params = scene->params;
    Symmetry around = symmetry(params);
    double direction[3], radius = symmetry_locate(&around, particle->position, direction);
    const Block *block = &scene->layout.blocks[0];
    int hot_sites =
        block->centered ? forms[block->dimension - 1].hot_sites : 2 * block->dimension + 1;
    particle->internal_energy =
        radius < HOT_RADIUS * block->spacing
            ? 1 / (hot_sites * particle->mass)
            : gas_internal_energy((GasState){1, 0, AMBIENT_PRESSURE}, eos_settings(params)->gamma);
}

/* The columns of the table, in units of the shock's radius and speed. ENERGY is what lies between
 * a radius and the shock, per unit solid angle. */
enum { RADIUS, VELOCITY, LOG_DENSITY, LOG_PRESSURE, ENERGY, UNKNOWNS = ENERGY };

typedef struct {
    int dimension;
    double gamma;
    double radius, speed; /* of the shock */
    Table table;
} Blast;

/* The Euler equations for a flow that keeps its shape while its radius grows as t^(2 / (d + 2)). */
static int similarity_slopes(double x, const double *y, double *slopes, void *context)
{
    const Blast *blast = context;
    double d = blast->dimension, gamma = blast->gamma;
    double v = y[VELOCITY - 1], drift = v - x, spreading = (d - 1) * v / x;
    double density = portable_exp(y[LOG_DENSITY - 1]), pressure = portable_exp(y[LOG_PRESSURE - 1]);
    double dv = (pressure * (d - gamma * spreading) - density * d * v * drift / 2) /
                (gamma * pressure - density * drift * drift);
    slopes[VELOCITY - 1] = dv;
    slopes[LOG_DENSITY - 1] = -(dv + spreading) / drift;
    slopes[LOG_PRESSURE - 1] = (d - gamma * (dv + spreading)) / drift;
    slopes[ENERGY - 1] = -(density * v * v / 2 + pressure / (gamma - 1)) * portable_pow(x, d - 1);
    return GSL_SUCCESS;
}

/* The caller frees it. */
static Blast *solve(const Params *params, double age)
{
    Blast *blast = NEW_ZEROED(Blast, 1);
    blast->dimension = (int)params->dimension;
    blast->gamma = eos_settings(params)->gamma;
    double(*column)[TABLE_ROWS] = blast->table.column;
    double d = blast->dimension, gamma = blast->gamma;
    int shock = TABLE_ROWS - 1;
    for (int row = 0; row < TABLE_ROWS; row++) {
        double depth = 1 - (double)row / shock; /* squared, to crowd the rows into the shell */
        column[RADIUS][row] = 1 - (1 - CORE) * depth * depth;
    }
    column[VELOCITY][shock] = 2 / (gamma + 1);
    column[LOG_DENSITY][shock] = portable_log((gamma + 1) / (gamma - 1));
    column[LOG_PRESSURE][shock] = portable_log(2 / (gamma + 1));
    table_integrate(&blast->table, &(gsl_odeiv2_system){similarity_slopes, NULL, UNKNOWNS, blast},
                    shock);

    double core = portable_exp(column[LOG_PRESSURE][0]) / (gamma - 1) * portable_pow(CORE, d) / d;
    double energy = forms[blast->dimension - 1].unit_sphere_area * (column[ENERGY][0] + core);
    double growth = 2 / (d + 2);
    blast->radius = portable_pow(age / (growth * sqrt(energy)), growth);
    blast->speed = growth * blast->radius / age;
    return blast;
}

static GasState state_at(const void *solution, double radius)
{
    const Blast *blast = solution;
    if (radius >= blast->radius)
        return (GasState){1, 0, AMBIENT_PRESSURE};
    /* In the core the pressure is level, and velocity and density follow power laws. */
    double x = radius / blast->radius, inward = fmin(x / CORE, 1);
    const Table *table = &blast->table;
    return (GasState){portable_exp(table_at(table, RADIUS, x, LOG_DENSITY)) *
                          portable_pow(inward, blast->dimension / (blast->gamma - 1)),
                      blast->speed * table_at(table, RADIUS, x, VELOCITY) * inward,
                      blast->speed * blast->speed *
                          portable_exp(table_at(table, RADIUS, x, LOG_PRESSURE))};
}

static bool measure(const Report *report, Error *error)
{
    Blast *blast = solve(report->params, report->age);
    Profile profile = {.at = state_at,
                       .solution = blast,
                       .symmetry = symmetry(report->params),
                       .extent = 0.5,
                       .scored_to = SCORED_RADIUS};
    bool written = profile_report(report, &profile, error);
    free(blast);
    return written;
}

static const char *objection(const Params *params, double age)
{
    Blast *blast = solve(params, age);
    bool has_arrived = blast->radius > 0.5;
    free(blast);
    return has_arrived ? "the shock has reached the faces of the box" : NULL;
}

const Problem problem_sedov = {
    .name = "sedov",
    .dimension = 3,
    .resolution = {1000, 200, 64},
    .any_boundaries = true,
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "eos.gamma|box.*",
    .objection = objection,
};
