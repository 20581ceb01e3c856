/* A plane wave of cold gas that collapses to a sheet in the middle of the box. Until then, the
 * approximation of Zel'dovich (1970) is exact. */
#include "base/portable_math.h"
#include "physics/cooling/temperature.h"
#include "physics/sph/settings.h"
#include "problems/expanding.h"

static const Cosmology EINSTEIN_DE_SITTER = {.matter = 1, .baryon = 1, .hubble = 1};
/* In Mpc/h. */
static const double WAVELENGTH = 64;
static const double START_REDSHIFT = 100, END_REDSHIFT = 3, CAUSTIC_SCALE_FACTOR = 0.5;
/* In kelvin, at the mean density of START_REDSHIFT. */
static const double TEMPERATURE = 100;

typedef struct {
    const Params *params;
    Block block;
    double a, side;
    double amplitude; /* 1 at the caustic */
    double peak_speed;
} Pancake;

static Block block_of_gas(const Params *params)
{
    return expanding_block(params, TYPE_GAS, universe_of(params)->matter);
}

static Pancake pancake_at(const Params *params, double a)
{
    Growth growth = cosmology_growth(universe_of(params), a);
    double side = params->box.size[0];
    double amplitude =
        growth.first / cosmology_growth(universe_of(params), CAUSTIC_SCALE_FACTOR).first;
    double speed = expanding_speed(params, a) * growth.first_rate * amplitude * side / (2 * M_PI);
    return (Pancake){params, block_of_gas(params), a, side, amplitude, speed};
}

/* `q` is where the gas would be without the wave. */
static double place_of(double q, const void *context)
{
    const Pancake *pancake = context;
    return q +
           pancake->amplitude * pancake->side / (2 * M_PI) * portable_sin_turns(q / pancake->side);
}

static double velocity_of(const Pancake *pancake, double q)
{
    return pancake->peak_speed * portable_sin_turns(q / pancake->side);
}

static double compression_of(const Pancake *pancake, double q)
{
    return 1 / (1 + pancake->amplitude * portable_cos_turns(q / pancake->side));
}

static double energy_of(const Pancake *pancake, double q)
{
    double growth = pancake->a * (1 + START_REDSHIFT);
    return gas_energy_at(pancake->params, TEMPERATURE) *
           portable_pow(compression_of(pancake, q) / (growth * growth * growth),
                        eos_settings(pancake->params)->gamma - 1);
}

static bool configure(Params *params, Error *error)
{
    if (!expanding_configure(params, WAVELENGTH, START_REDSHIFT, END_REDSHIFT, error))
        return false;
    return params->time.start < CAUSTIC_SCALE_FACTOR ||
           params_refuse(params, "time.start", error,
                         "zeldovich has to start before its caustic, at a redshift above %g",
                         1 / CAUSTIC_SCALE_FACTOR - 1);
}

static Layout layout(const Params *params)
{
    Layout layout = expanding_layout(params);
    layout.blocks[layout.block_count++] = block_of_gas(params);
    return layout;
}

static void perturb(MPI_Comm comm, const ProblemScene *scene, ParticleSet *set)
{
    (void)comm;
    Pancake pancake = pancake_at(scene->params, scene->params->time.start);
    for (size_t i = 0; i < set->count; i++) {
        double q = set->position[i][0];
        set->position[i][0] = place_of(q, &pancake);
        set->velocity[i][0] = velocity_of(&pancake, q);
        set->internal_energy[i] = energy_of(&pancake, q);
    }
}

static GasState state_at(const void *solution, double x)
{
    const Pancake *pancake = solution;
    double q = find_root(place_of, pancake, x, -pancake->side, 2 * pancake->side);
    double density = pancake->block.density * compression_of(pancake, q), a = pancake->a;
    double gamma = eos_settings(pancake->params)->gamma;
    return (GasState){density, velocity_of(pancake, q),
                      (gamma - 1) * density / (a * a * a) * energy_of(pancake, q)};
}

static double origin_of(const Pancake *pancake, const ProblemParticle *particle)
{
    double site[3];
    block_site(&pancake->block, (int64_t)particle->id - 1, site);
    return site[0];
}

static void velocity_error_term(const ProblemParticle *particle, const void *context,
                                double terms[REPORT_TERMS])
{
    const Pancake *pancake = context;
    const double *v = particle->velocity;
    double error[3] = {v[0] - velocity_of(pancake, origin_of(pancake, particle)), v[1], v[2]};
    terms[0] = vector_length(error) / pancake->peak_speed;
}

static void speed_term(const ProblemParticle *particle, const void *context,
                       double terms[REPORT_TERMS])
{
    (void)context;
    terms[0] = fabs(particle->velocity[0]);
}

static void density_term(const ProblemParticle *particle, const void *factor,
                         double terms[REPORT_TERMS])
{
    terms[0] = *(const double *)factor * particle->density;
}

enum { CENTRAL, CENTRAL_ENERGY };

static void central_terms(const ProblemParticle *particle, const void *context,
                          double terms[REPORT_TERMS])
{
    const Pancake *pancake = context;
    if (fabs(origin_of(pancake, particle) - pancake->side / 2) > 0.75 * pancake->block.spacing)
        return;
    terms[CENTRAL] = 1;
    terms[CENTRAL_ENERGY] = particle->internal_energy;
}

static bool measure(const Report *report, Error *error)
{
    const Params *params = report->params;
    Pancake pancake = pancake_at(params, report->time);
    double middle = pancake.side / 2, per_mean = 1 / pancake.block.density, sums[REPORT_TERMS];
    report_score(report, "velocity error", report_maximum(report, velocity_error_term, &pancake));
    report_print_pair(report, "peak velocity", report_maximum(report, speed_term, NULL),
                      pancake.peak_speed);
    report_print_pair(report, "least density",
                      -report_maximum(report, density_term, &(double){-per_mean}),
                      compression_of(&pancake, 0));
    report_print_pair(report, "greatest density", report_maximum(report, density_term, &per_mean),
                      compression_of(&pancake, middle));
    report_sum(report, central_terms, &pancake, sums);
    report_print_pair(report, "central temperature",
                      gas_temperature_of(params, sums[CENTRAL_ENERGY] / sums[CENTRAL]),
                      report->is_scored ? gas_temperature_of(params, energy_of(&pancake, middle))
                                        : NAN);
    Profile profile = {.at = state_at,
                       .solution = &pancake,
                       .symmetry = {.flow = FLOW_X, .axes = 1},
                       .extent = pancake.side,
                       .scored_to = pancake.side};
    return profile_report(report, &profile, error);
}

static const char *objection(const Params *params, double age)
{
    return params->time.start + age >= CAUSTIC_SCALE_FACTOR
               ? "the caustic has formed, at a redshift of 1"
               : NULL;
}

const Problem problem_zeldovich = {
    .name = "zeldovich",
    .dimension = 3,
    .resolution = {0, 0, 32},
    .own_box = true,
    .universe = &EINSTEIN_DE_SITTER,
    .configure = configure,
    .layout = layout,
    .perturb = perturb,
    .report = measure,
    .follows = "cosmology.*|eos.gamma",
    .objection = objection,
};
