/* The collapse of Evrard (1988): cold gas of unit mass and radius, with a density of 1 / (2 pi r).
 * It has no closed solution; the reference is a fine calculation in spherical shells. */
#include "base/memory.h"
#include "physics/gravity/settings.h"
#include "physics/sph/settings.h"
#include "problems/definition.h"

/* In units of G M / R, and of sqrt(R^3 / G M). */
static const double INTERNAL_ENERGY = 0.05, END = 0.8;
static const double SOFTENING = 0.003, SCORED_FROM = 0.02, SCORED_TO = 0.7;
/* Softer gas collapses to a point, which the shells cannot follow. */
static const double LEAST_GAMMA = 1.6, MOST_GAMMA = 3;

static bool configure(Params *params, Error *error)
{
    problem_suggest_gravity(params, SOFTENING);
    problem_suggest(params, "time.end", END / sqrt(gravity_settings(params)->constant));
    return problem_check_gamma(params, LEAST_GAMMA, MOST_GAMMA, error);
}

static Layout layout(const Params *params)
{
    return layout_open(block_ball(params));
}

/* A site at radius s encloses the mass s^3, and a particle at r must enclose r^2. */
static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    vector_scale(particle->position, sqrt(vector_length(particle->position)));
    particle->mass = 1 / (double)scene->count;
    particle->internal_energy = INTERNAL_ENERGY * gravity_settings(scene->params)->constant;
}

enum { SHELLS = TABLE_ROWS };
static const double COURANT = 0.4, LINEAR_VISCOSITY = 0.25, QUADRATIC_VISCOSITY = 1.5;

/* Radius and velocity are those of the outer face. `stress` is pressure plus viscosity. */
typedef struct {
    double radius, velocity, enclosed_mass;
    double mass, density, energy, stress;
} Shell;

/* Shell 0 is the center, and the last is the vacuum outside. */
typedef struct {
    double gamma, gravity;
    Shell shells[SHELLS + 2];
} Cloud;

static double shell_density(const Shell *shell)
{
    double outer = shell->radius, inner = shell[-1].radius;
    return shell->mass / (4 * M_PI / 3 * (outer * outer * outer - inner * inner * inner));
}

static void cloud_start(Cloud *cloud)
{
    for (int k = 1; k <= SHELLS; k++) {
        Shell *shell = &cloud->shells[k];
        shell->radius = (double)k / SHELLS;
        shell->enclosed_mass = shell->radius * shell->radius;
        shell->mass = shell->enclosed_mass - shell[-1].enclosed_mass;
        shell->density = shell_density(shell);
        shell->energy = INTERNAL_ENERGY * cloud->gravity;
    }
}

/* Returns the longest stable step. The viscosity is that of von Neumann & Richtmyer (1950), plus a
 * linear term against ringing. */
static double cloud_update_stress(Cloud *cloud)
{
    double step = INFINITY, gamma = cloud->gamma;
    for (Shell *shell = &cloud->shells[1]; shell <= &cloud->shells[SHELLS]; shell++) {
        double sound_speed = sqrt(gamma * (gamma - 1) * shell->energy);
        double closing = fmax(shell[-1].velocity - shell->velocity, 0);
        double viscous_speed = LINEAR_VISCOSITY * sound_speed + QUADRATIC_VISCOSITY * closing;
        shell->stress = shell->density * ((gamma - 1) * shell->energy + viscous_speed * closing);
        step = fmin(step, (shell->radius - shell[-1].radius) / (sound_speed + 2 * viscous_speed));
    }
    return COURANT * step;
}

static void cloud_kick(Cloud *cloud, double step)
{
    for (Shell *shell = &cloud->shells[1]; shell <= &cloud->shells[SHELLS]; shell++) {
        double square = shell->radius * shell->radius, inertia = (shell->mass + shell[1].mass) / 2;
        shell->velocity += step * (4 * M_PI * square * (shell->stress - shell[1].stress) / inertia -
                                   cloud->gravity * shell->enclosed_mass / square);
    }
}

/* The work uses the mean of the old and the new pressure, solved for the new energy. */
static void cloud_drift(Cloud *cloud, double step)
{
    double half = (cloud->gamma - 1) / 2;
    for (Shell *shell = &cloud->shells[1]; shell <= &cloud->shells[SHELLS]; shell++) {
        shell->radius += step * shell->velocity;
        double density = shell_density(shell), growth = 1 / density - 1 / shell->density;
        double known_stress = shell->stress - half * shell->density * shell->energy;
        shell->energy = (shell->energy - known_stress * growth) / (1 + half * density * growth);
        shell->density = density;
    }
}

static void cloud_evolve(Cloud *cloud, double duration)
{
    double last_step = 0;
    while (duration > 0) {
        double step = fmin(cloud_update_stress(cloud), duration);
        cloud_kick(cloud, (last_step + step) / 2);
        cloud_drift(cloud, step);
        duration -= step;
        last_step = step;
    }
    cloud_update_stress(cloud);
    cloud_kick(cloud, last_step / 2);
}

enum { RADIUS, DENSITY, VELOCITY, PRESSURE };

static void tabulate_shells(const Cloud *cloud, Table *table)
{
    for (int row = 0; row < SHELLS; row++) {
        const Shell *shell = &cloud->shells[row + 1];
        table->column[RADIUS][row] = (shell[-1].radius + shell->radius) / 2;
        table->column[DENSITY][row] = shell->density;
        table->column[VELOCITY][row] = (shell[-1].velocity + shell->velocity) / 2;
        table->column[PRESSURE][row] = (cloud->gamma - 1) * shell->density * shell->energy;
    }
}

static GasState state_at(const void *table, double radius)
{
    return (GasState){table_at(table, RADIUS, radius, DENSITY),
                      table_at(table, RADIUS, radius, VELOCITY),
                      table_at(table, RADIUS, radius, PRESSURE)};
}

static bool measure(const Report *report, Error *error)
{
    if (!report->is_scored)
        return true;
    Cloud *cloud = NEW_ZEROED(Cloud, 1);
    cloud->gamma = eos_settings(report->params)->gamma;
    cloud->gravity = gravity_settings(report->params)->constant;
    cloud_start(cloud);
    cloud_evolve(cloud, report->age);
    Table *table = NEW_ZEROED(Table, 1);
    tabulate_shells(cloud, table);
    free(cloud);
    Profile profile = {.at = state_at,
                       .solution = table,
                       .symmetry = {.flow = FLOW_RADIAL, .axes = 3},
                       .extent = 1,
                       .scored_from = SCORED_FROM,
                       .scored_to = SCORED_TO,
                       .log_density = true};
    bool written = profile_report(report, &profile, error);
    free(table);
    return written;
}

const Problem problem_evrard = {
    .name = "evrard",
    .dimension = 3,
    .resolution = {0, 0, 46},
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "eos.gamma",
};
