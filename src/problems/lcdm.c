/* A periodic piece of a universe with cold dark matter, and perhaps gas, from a Gaussian random
 * field. Its longest waves follow linear theory. */
#include "mesh/grid.h"
#include "problems/displacement.h"
#include "problems/expanding.h"
#include "problems/realization.h"
#include "problems/spectrum_table.h"

/* Planck Collaboration (2020), with lensing and acoustic oscillations. */
static const Cosmology PLANCK = {.matter = 0.3111, .baryon = 0.04897, .hubble = 0.6766};
static const double SIGMA_8 = 0.8102, SPECTRAL_INDEX = 0.9665;
/* In Mpc/h. */
static const double SIDE = 50;
static const double START_REDSHIFT = 49;

static bool configure(Params *params, Error *error)
{
    if (params->initial_conditions.resolution > MOST_GRID_SIZE)
        return params_refuse(params, "initial_conditions.resolution", error,
                             "in lcdm, initial_conditions.resolution counts the particles along a "
                             "side, and is at most %d",
                             MOST_GRID_SIZE);
    bool has_baryons = universe_of(params)->baryon > 0;
    params_suggest(params, "initial_conditions.gas", has_baryons ? "true" : "false");
    if (params->initial_conditions.gas && !has_baryons)
        return params_refuse(params, "initial_conditions.gas", error,
                             "gas needs a cosmology.omega_baryon above 0");
    params_suggest(params, "initial_conditions.fixed_amplitudes", "false");
    if (!params->initial_conditions.spectrum && params->initial_conditions.wavenumbers.count == 0) {
        problem_suggest(params, "initial_conditions.sigma_8", SIGMA_8);
        problem_suggest(params, "initial_conditions.spectral_index", SPECTRAL_INDEX);
    }
    return expanding_configure(params, SIDE, START_REDSHIFT, 0, error);
}

/* The gas sits at the centers of the dark matter's cells. */
static Layout layout(const Params *params)
{
    Layout layout = expanding_layout(params);
    double matter = universe_of(params)->matter;
    double gas = params->initial_conditions.gas ? universe_of(params)->baryon : 0;
    if (gas > 0)
        layout.blocks[layout.block_count++] = expanding_block(params, TYPE_GAS, gas);
    if (gas < matter) {
        Block dark = expanding_block(params, TYPE_DARK_MATTER, matter - gas);
        dark.corner[0] = dark.corner[1] = dark.corner[2] = -dark.spacing / 2;
        layout.blocks[layout.block_count++] = dark;
    }
    return layout;
}

/* The three waves that are as long as the box, as they are today. */
typedef struct {
    Layout layout;
    Complex modes[3];
} LongestWaves;

enum { DENSITY, LINEAR_DENSITY, SHIFT, LINEAR_SHIFT };

/* Projects the density, and the way that particles have come, on those of the waves. */
static void growth_terms(const ProblemParticle *particle, const void *context,
                         double terms[REPORT_TERMS])
{
    const LongestWaves *waves = context;
    int64_t index = (int64_t)particle->id - 1, sites = block_count(&waves->layout.blocks[0]);
    double side = waves->layout.box_size[0], site[3], mass = particle->mass;
    block_site(&waves->layout.blocks[index >= sites], index % sites, site);
    for (int axis = 0; axis < 3; axis++) {
        double x = particle->position[axis];
        Complex at_site = complex_turned(waves->modes[axis], site[axis] / side);
        double density = 2 * at_site.real, shift = -at_site.imaginary * side / M_PI;
        terms[DENSITY] += mass * 2 * complex_turned(waves->modes[axis], x / side).real;
        terms[LINEAR_DENSITY] += mass * density * density;
        terms[SHIFT] += mass * remainder(x - site[axis], side) * shift;
        terms[LINEAR_SHIFT] += mass * shift * shift;
    }
}

/* Of the waves that the particles can hold, as they start. */
static void print_spectrum(FILE *file, const Report *report, const void *context)
{
    enum { ROWS = 500 };
    const Realization *field = context;
    const Params *params = report->params;
    double growth = cosmology_growth(universe_of(params), report->time).first;
    double unit = megaparsec_over_h(params), least = 2 * M_PI / field->side;
    double most = fmin(sqrt(3) / 2 * least * (double)params->initial_conditions.resolution,
                       field->spectrum.most);
    fputs("k,power\n", file);
    for (int row = 0; row < ROWS; row++) {
        double k = least * pow(most / least, row / (ROWS - 1.0));
        fprintf(file, "%.10g,%.10g\n", k / unit,
                growth * growth * linear_power(&field->spectrum, k) * unit * unit * unit);
    }
}

static bool measure(const Report *report, Error *error)
{
    if (!report->is_scored)
        return true;
    const Params *params = report->params;
    Realization field = realization_of(params);
    LongestWaves waves = {.layout = layout(params)};
    for (int axis = 0; axis < 3; axis++) {
        Complex noise = realization_noise(&field, (int[]){axis == 0, axis == 1, axis == 2});
        double amplitude = realization_amplitude(&field, 1);
        waves.modes[axis] = (Complex){amplitude * noise.real, amplitude * noise.imaginary};
    }
    double sums[REPORT_TERMS];
    report_sum(report, growth_terms, &waves, sums);
    double start = cosmology_growth(universe_of(params), params->time.start).first;
    report_print(report, "growth of the displacement", sums[SHIFT] / sums[LINEAR_SHIFT] / start);
    report_print(report, "growth of the density", sums[DENSITY] / sums[LINEAR_DENSITY] / start);
    report_print(report, "linear growth",
                 cosmology_growth(universe_of(params), report->time).first / start);
    return report_write_solution(report, print_spectrum, &field, error);
}

static const char *objection(const Params *params, double age)
{
    if (params->initial_conditions.resolution < 3)
        return "so few particles hold no wave";
    Realization field = realization_of(params);
    double amplitude = realization_amplitude(&field, 1) *
                       cosmology_growth(universe_of(params), params->time.start + age).first;
    double variance_per_e_folding = 4 * M_PI * amplitude * amplitude;
    return variance_per_e_folding > 1 ? "even waves as long as the box are no longer linear" : NULL;
}

const Problem problem_lcdm = {
    .name = "lcdm",
    .dimension = 3,
    .resolution = {0, 0, 32},
    .own_box = true,
    .universe = &PLANCK,
    .configure = configure,
    .read_files = spectrum_table_settle,
    .layout = layout,
    .perturb = displace_lattices,
    .report = measure,
    .follows = "cosmology.*|eos.*|cooling.*",
    .objection = objection,
};
