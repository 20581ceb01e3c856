/* The smooth shear layer of McNally, Lyra & Passy (2012). */
#include "base/portable_math.h"
#include "physics/sph/settings.h"
#include "problems/definition.h"

static const GasState LAYER = {2, -0.5, 2.5}, OUTSIDE = {1, 0.5, 2.5};
static const double HALF_THICKNESS = 0.25, SMOOTHING = 0.025;
static const double SEED_AMPLITUDE = 0.01, WAVES = 2, END = 1.5;

static bool configure(Params *params, Error *error)
{
    (void)error;
    problem_suggest(params, "time.end", END);
    return true;
}

static Layout layout(const Params *params)
{
    Block block = block_at_resolution(params, 1);
    block.density = (LAYER.density + OUTSIDE.density) / 2;
    return layout_periodic(block);
}

/* How far inside the layer a point lies; negative outside. */
static double depth_at(double y)
{
    return HALF_THICKNESS - fabs(y - 0.5);
}

/* The weight of the layer's state in the mixture. */
static double layer_share(double depth)
{
    double foreign = portable_exp(-fabs(depth) / SMOOTHING) / 2;
    return depth > 0 ? 1 - foreign : foreign;
}

/* An antiderivative of the density with respect to depth. */
static double column_mass(double depth)
{
    double share_integral = fmax(depth, 0) + SMOOTHING * layer_share(-fabs(depth));
    return OUTSIDE.density * depth + (LAYER.density - OUTSIDE.density) * share_integral;
}

/* The fraction of the mass that lies nearer than `distance` to the middle. */
static double mass_within(double distance, const void *context)
{
    (void)context;
    double middle = column_mass(HALF_THICKNESS);
    return (middle - column_mass(HALF_THICKNESS - distance)) /
           (middle - column_mass(-HALF_THICKNESS));
}

/* Rows move to make the density. Those of a centered lattice are staggered, so it stays close to
 * hexagonal both where they crowd and where they spread. */
static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    double side = particle->position[1] - 0.5;
    particle->position[1] =
        0.5 + copysign(find_root(mass_within, NULL, 2 * fabs(side), 0, 0.5), side);
    double share = layer_share(depth_at(particle->position[1]));
    GasState state = {OUTSIDE.density + share * (LAYER.density - OUTSIDE.density),
                      OUTSIDE.velocity + share * (LAYER.velocity - OUTSIDE.velocity),
                      LAYER.pressure};
    particle->velocity[0] = state.velocity;
    particle->velocity[1] = SEED_AMPLITUDE * portable_sin_turns(WAVES * particle->position[0]);
    particle->internal_energy = gas_internal_energy(state, eos_settings(scene->params)->gamma);
}

enum { WEIGHT, SINE, COSINE };

static void mode_terms(const ProblemParticle *particle, const void *context,
                       double terms[REPORT_TERMS])
{
    (void)context;
    double turns = WAVES * particle->position[0], distance = fabs(depth_at(particle->position[1]));
    terms[WEIGHT] = particle->mass / particle->density * portable_exp(-2 * M_PI * WAVES * distance);
    terms[SINE] = terms[WEIGHT] * particle->velocity[1] * portable_sin_turns(turns);
    terms[COSINE] = terms[WEIGHT] * particle->velocity[1] * portable_cos_turns(turns);
}

static bool measure(const Report *report, Error *error)
{
    (void)error;
    double totals[REPORT_TERMS];
    report_sum(report, mode_terms, NULL, totals);
    report_score(report, "mode amplitude",
                 2 * hypot(totals[SINE], totals[COSINE]) / totals[WEIGHT]);
    return true;
}

const Problem problem_kelvin_helmholtz = {
    .name = "kelvin_helmholtz",
    .dimension = 2,
    .resolution = {0, 256, 0},
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "eos.gamma",
};
