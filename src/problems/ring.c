/* The ring of Lynden-Bell & Pringle (1974), which spreads around a unit mass under a constant
 * viscosity. Its age is tau = 12 nu t, and at tau = 0 it was a line of unit radius. */
#include "base/portable_math.h"
#include "physics/sph/settings.h"
#include "problems/keplerian.h"

/* With q = 3/4, alpha c^2 / Omega is the same everywhere. */
static const Flaring FLARING = {.aspect_ratio = 0.02, .reference_radius = 1, .q = 0.75};
static const double ALPHA = 0.25, MASS = 1e-6, ACCRETION_RADIUS = 0.1;
static const double FIRST_AGE = 0.016, LAST_AGE = 0.064, OLDEST = 0.3;

/* In standard deviations of the ring, on either side. */
static const double WIDTH = 6;

static double viscosity_of(const Params *params)
{
    const EosSettings *eos = eos_settings(params);
    return hydro_settings(params)->disk_alpha * eos->aspect_ratio * eos->aspect_ratio *
           sqrt(stars_constant(params));
}

static bool configure(Params *params, Error *error)
{
    if (!stars_configure(params, error))
        return false;
    keplerian_suggest_gas(params, FLARING);
    problem_suggest(params, "hydro.disk_alpha", ALPHA);
    problem_suggest(params, "sinks.accretion_radius", ACCRETION_RADIUS);
    double end = (LAST_AGE - FIRST_AGE) / (12 * viscosity_of(params));
    if (isfinite(end))
        problem_suggest(params, "time.end", end);
    return true;
}

static Layout layout(const Params *params)
{
    return layout_with_sinks(params, layout_of_pairs(params), 1);
}

/* Up to a factor: R^(-1/4) exp(-(1 + R^2) / tau) I_(1/4)(2 R / tau), by the series of the Bessel
 * function, whose leading power cancels the first factor. */
static double surface_density(double radius, double age)
{
    double half = radius / age, term = portable_exp(-(1 + radius * radius) / age), sum = 0;
    for (int k = 1; k < half || term > 1e-17 * sum; k++) {
        sum += term;
        term *= half * half / (k * (k + 0.25));
    }
    return sum;
}

static void tabulate_at(double age, Table *table)
{
    const double nudge = 1e-4;
    double width = WIDTH * sqrt(age / 2), low = fmax(1 - width, ACCRETION_RADIUS / 10),
           high = 1 + width;
    for (int k = 0; k < TABLE_ROWS; k++) {
        double radius = low + (high - low) * k / (TABLE_ROWS - 1),
               surface = surface_density(radius, age);
        table->column[DISK_RADIUS][k] = radius;
        table->column[DISK_SURFACE][k] = surface;
        table->column[DISK_SLOPE][k] = (surface_density(radius * (1 + nudge), age) -
                                        surface_density(radius * (1 - nudge), age)) /
                                       (2 * nudge * surface);
    }
    keplerian_accumulate(table);
}

static void tabulate(const Params *params, Table *table)
{
    (void)params;
    tabulate_at(FIRST_AGE, table);
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    const ProblemParticle star = {.mass = 1};
    if (particle->type != TYPE_GAS) {
        *particle = star;
        return;
    }
    particle->mass = MASS / (double)scene->block_ends[0];
    keplerian_shape(scene, &star, FLARING, particle);
}

enum { WEIGHT, FIRST_MOMENT, SECOND_MOMENT };

static void add_moments(double radius, double weight, double sums[REPORT_TERMS])
{
    sums[WEIGHT] += weight;
    sums[FIRST_MOMENT] += weight * radius;
    sums[SECOND_MOMENT] += weight * radius * radius;
}

static double variance_of(const double sums[REPORT_TERMS])
{
    double mean = sums[FIRST_MOMENT] / sums[WEIGHT];
    return sums[SECOND_MOMENT] / sums[WEIGHT] - mean * mean;
}

static double exact_variance(double age, const void *context)
{
    (void)context;
    Table *table = NEW_ZEROED(Table, 1);
    tabulate_at(age, table);
    double sums[REPORT_TERMS] = {0};
    const double *radius = table->column[DISK_RADIUS];
    for (int k = 0; k < TABLE_ROWS; k++)
        add_moments(radius[k], radius[k] * table->column[DISK_SURFACE][k], sums);
    free(table);
    return variance_of(sums);
}

static void moment_terms(const ProblemParticle *particle, const void *context,
                         double terms[REPORT_TERMS])
{
    (void)context;
    add_moments(cylindrical_radius(particle, (double[3]){0}), particle->mass, terms);
}

/* The viscosity with which the exact ring would be as wide. */
static bool measure(const Report *report, Error *error)
{
    (void)error;
    double sums[REPORT_TERMS];
    report_sum(report, moment_terms, NULL, sums);
    double variance = variance_of(sums), age = NAN;
    if (variance > exact_variance(FIRST_AGE / 2, NULL) &&
        variance < exact_variance(2 * OLDEST, NULL))
        age = find_root(exact_variance, NULL, variance, FIRST_AGE / 2, 2 * OLDEST);
    report_print_pair(report, "viscosity", (age - FIRST_AGE) / (12 * report->age),
                      viscosity_of(report->params));
    return true;
}

static const char *objection(const Params *params, double age)
{
    return FIRST_AGE + 12 * viscosity_of(params) * age > OLDEST
               ? "the ring has spread onto the star"
               : NULL;
}

const Problem problem_ring = {
    .name = "ring",
    .dimension = 2,
    .resolution = {0, 200, 46},
    .configure = configure,
    .layout = layout,
    .tabulate = tabulate,
    .shape = shape,
    .report = measure,
    .follows = "eos.aspect_ratio",
    .objection = objection,
};
