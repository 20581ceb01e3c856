/* Heavy gas on light gas between two walls, with a smooth contact. It starts with the velocity of
 * the fastest mode of one wavelength, which is found from the linear equations of the compressible
 * gas. That velocity then grows as cosh(rate t). */
#include <gsl/gsl_errno.h>

#include "base/memory.h"
#include "base/portable_math.h"
#include "physics/sph/settings.h"
#include "physics/walls/settings.h"
#include "problems/definition.h"

static const double LIGHT = 1, HEAVY = 2, GRAVITY = 0.5, CONTACT_PRESSURE = 1.5;
/* The box is 1 high, with the contact in the middle. */
static const double WAVELENGTH = 0.5, SMOOTHING = 0.025;
static const double SEED_SPEED = 0.01, END = 1.5;
/* The wave number times the displacement, up to which the mode counts as linear. */
static const double MOST_SLOPE = 0.5;

static double wave_number(void)
{
    return 2 * M_PI / WAVELENGTH;
}

static bool configure(Params *params, Error *error)
{
    int up = up_axis(params);
    double size[3] = {WAVELENGTH, WAVELENGTH, 1};
    size[up] = 1;
    problem_suggest(params, "time.end", END);
    params_suggest(params, "box.boundaries",
                   up == 1 ? "[periodic, free_slip]" : "[periodic, periodic, free_slip]");
    problem_suggest_uniform_gravity(params, up, -GRAVITY);
    return problem_suggest_size(params, size, error);
}

static Layout layout(const Params *params)
{
    Block block = block_at_resolution(params, 2);
    for (int axis = 0; axis < up_axis(params); axis++)
        block.cells[axis] /= 2;
    return layout_open(block);
}

/* At the pressure of the contact, the density would go from LIGHT to HEAVY as a tanh. Each layer is
 * isentropic, so nothing but the contact is unstable, and the balance has a closed form. */
static GasState at_rest(double gamma, double height)
{
    double above = height - 0.5, decay = portable_exp(-2 * fabs(above) / SMOOTHING);
    double mean = (HEAVY + LIGHT) / 2, step = (HEAVY - LIGHT) / 2;
    double level = mean + copysign(step, above) * (1 - decay) / (1 + decay);
    double integral =
        mean * above + step * (fabs(above) + SMOOTHING * portable_log((1 + decay) / 2));
    double heat = 1 - (gamma - 1) / gamma * GRAVITY * integral / CONTACT_PRESSURE;
    double compression = portable_pow(heat, 1 / (gamma - 1));
    return (GasState){level * compression, 0, CONTACT_PRESSURE * heat * compression};
}

/* RISE and SIDEWAYS are the displacements upward and sideways, and EXCESS is the change of pressure
 * that a parcel feels. MASS is the share that lies lower. */
enum { HEIGHT, RISE, EXCESS, UNKNOWNS = EXCESS, SIDEWAYS, MASS };

typedef struct {
    double gamma, rate;
    Table *table;
} Eigenmode;

/* From the momentum along the contact, for a RISE that goes as cos kx and a SIDEWAYS as sin kx. */
static double sideways_shift(const Eigenmode *mode, double density, double rise, double excess)
{
    return wave_number() * (excess / density + GRAVITY * rise) / (mode->rate * mode->rate);
}

/* Continuity, and the momentum across the contact. */
static int mode_slopes(double height, const double *y, double *slopes, void *context)
{
    const Eigenmode *mode = context;
    GasState gas = at_rest(mode->gamma, height);
    double rise = y[RISE - 1], excess = y[EXCESS - 1];
    double spreading = wave_number() * sideways_shift(mode, gas.density, rise, excess);
    slopes[RISE - 1] = -excess / (mode->gamma * gas.pressure) - spreading;
    slopes[EXCESS - 1] = gas.density * (GRAVITY * spreading - mode->rate * mode->rate * rise);
    return GSL_SUCCESS;
}

static double rise_at_ceiling(double rate, const void *context)
{
    Eigenmode mode = *(const Eigenmode *)context;
    mode.rate = rate;
    table_integrate(mode.table, &(gsl_odeiv2_system){mode_slopes, NULL, UNKNOWNS, &mode}, 0);
    return mode.table->column[RISE][TABLE_ROWS - 1];
}

/* Fills the table, with a RISE of 1 at the contact, and returns the rate. */
static double find_mode(const Params *params, Table *table)
{
    double(*column)[TABLE_ROWS] = table->column;
    Eigenmode mode = {eos_settings(params)->gamma, 0, table};
    for (int row = 0; row < TABLE_ROWS; row++)
        column[HEIGHT][row] = (double)row / (TABLE_ROWS - 1);
    column[EXCESS][0] = 1;
    /* That of a sharp contact between liquids. The overtones have less than half of it. */
    double sharp = sqrt((HEAVY - LIGHT) / (HEAVY + LIGHT) * GRAVITY * wave_number());
    mode.rate = find_root(rise_at_ceiling, &mode, 0, sharp / 2, 1.5 * sharp);
    rise_at_ceiling(mode.rate, &mode);

    double unit = table_at(table, HEIGHT, 0.5, RISE);
    double bottom = at_rest(mode.gamma, 0).pressure, top = at_rest(mode.gamma, 1).pressure;
    for (int row = 0; row < TABLE_ROWS; row++) {
        GasState gas = at_rest(mode.gamma, column[HEIGHT][row]);
        column[RISE][row] /= unit;
        column[EXCESS][row] /= unit;
        column[SIDEWAYS][row] =
            sideways_shift(&mode, gas.density, column[RISE][row], column[EXCESS][row]);
        column[MASS][row] = (bottom - gas.pressure) / (bottom - top);
    }
    return mode.rate;
}

static void tabulate(const Params *params, Table *table)
{
    find_mode(params, table);
}

/* In 3D, one wave runs along x and one along y. */
static void seed_velocity(const ProblemScene *scene, const double site[3], double velocity[3])
{
    int up = up_axis(scene->params);
    double rise = table_at(scene->table, MASS, site[up], RISE);
    double sideways = table_at(scene->table, MASS, site[up], SIDEWAYS);
    for (int axis = 0; axis < up; axis++) {
        double turns = site[axis] / WAVELENGTH;
        velocity[axis] = SEED_SPEED / up * sideways * portable_sin_turns(turns);
        velocity[up] += SEED_SPEED / up * rise * portable_cos_turns(turns);
    }
}

/* Rows move to make the density, as in kelvin_helmholtz. */
static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    double gamma = eos_settings(scene->params)->gamma,
           *height = &particle->position[up_axis(scene->params)];
    seed_velocity(scene, particle->position, particle->velocity);
    *height = table_at(scene->table, MASS, *height, HEIGHT);
    particle->mass *= (at_rest(gamma, 0).pressure - at_rest(gamma, 1).pressure) / GRAVITY;
    particle->internal_energy = gas_internal_energy(at_rest(gamma, *height), gamma);
}

enum { OVERLAP, NORM };

/* Each particle is held against its own first velocity, so its displacement does not count. */
static void mode_terms(const ProblemParticle *particle, const void *context,
                       double terms[REPORT_TERMS])
{
    const ProblemScene *scene = context;
    double site[3], seed[3] = {0};
    block_site(&scene->layout.blocks[0], (int64_t)particle->id - 1, site);
    seed_velocity(scene, site, seed);
    terms[OVERLAP] = vector_dot(particle->velocity, seed);
    terms[NORM] = vector_dot(seed, seed);
}

static bool measure(const Report *report, Error *error)
{
    (void)error;
    if (!report->is_scored)
        return true;
    ProblemScene scene = {report->params, layout(report->params), .table = NEW_ZEROED(Table, 1)};
    double rate = find_mode(report->params, scene.table), totals[REPORT_TERMS];
    report_sum(report, mode_terms, &scene, totals);
    free(scene.table);
    double growth = totals[OVERLAP] / totals[NORM];
    report_print_pair(report, "mode amplitude", SEED_SPEED * growth,
                      SEED_SPEED * cosh(rate * report->age));
    if (report->age > 0)
        report_print_pair(report, "growth rate", acosh(fmax(growth, 1)) / report->age, rate);
    return true;
}

/* The mode has no flow through the sides, so they may be walls too. */
static const char *objection(const Params *params, double age)
{
    if (!boundaries_enclose(params, (int)params->dimension) ||
        params->box.boundaries[up_axis(params)] == BOUNDARY_PERIODIC ||
        boundaries_include(params, 1U << WALL_NO_SLIP))
        return "box.boundaries does not hold the gas between walls that let it slip";
    Table *table = NEW_ZEROED(Table, 1);
    double rate = find_mode(params, table);
    free(table);
    double slope = wave_number() * SEED_SPEED * sinh(rate * age) / rate;
    return slope > MOST_SLOPE ? "the mode has outgrown linear theory" : NULL;
}

const Problem problem_rayleigh_taylor = {
    .name = "rayleigh_taylor",
    .dimension = 2,
    .resolution = {0, 128, 64},
    .own_box = true,
    .configure = configure,
    .layout = layout,
    .tabulate = tabulate,
    .shape = shape,
    .report = measure,
    .follows = "eos.gamma|box.*",
    .objection = objection,
};
