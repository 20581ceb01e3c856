/* A Plummer sphere of collisionless particles, with unit mass and unit scale radius, sampled as by
 * Aarseth, Henon & Wielen (1974). */
#include "base/portable_math.h"
#include "physics/gravity/settings.h"
#include "problems/definition.h"

/* The mass that is sampled; the rest lies beyond 38.7 scale radii. */
static const double SAMPLED_MASS = 0.999;
/* A bound on q^2 (1 - q^2)^(7/2), the distribution of q = speed / escape speed. */
static const double DISTRIBUTION_BOUND = 0.1;
static const double END = 10;
enum { TYPE_HALO = 1 };

static bool configure(Params *params, Error *error)
{
    (void)error;
    problem_suggest_gravity(params, 1 / (double)params->initial_conditions.resolution);
    problem_suggest(params, "time.end", END / sqrt(gravity_settings(params)->constant));
    return true;
}

/* Only the number of sites matters. It is even. */
static Layout layout(const Params *params)
{
    Block block = block_at_resolution(params, 1);
    block.density = SAMPLED_MASS;
    block.type = TYPE_HALO;
    return layout_open(block);
}

static double radius_holding(double fraction)
{
    double sine = portable_cbrt(fraction * SAMPLED_MASS);
    return sine / sqrt(1 - sine * sine);
}

static double draw_speed_fraction(Random *stream)
{
    for (;;) {
        double q = random_uniform(stream), rest = 1 - q * q;
        if (DISTRIBUTION_BOUND * random_uniform(stream) < q * q * rest * rest * rest * sqrt(rest))
            return q;
    }
}

/* Particles come in opposite pairs, so the center of mass rests at the origin. Each pair has a
 * shell of the mass to itself. */
static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    uint64_t pair = (particle->id - 1) / 2;
    double side = particle->id % 2 ? 1 : -1;
    Random stream = scene_random(scene, pair);
    double radius =
        radius_holding(2 * ((double)pair + random_uniform(&stream)) / (double)scene->count);
    double escape_speed =
        sqrt(2 * gravity_settings(scene->params)->constant / sqrt(1 + radius * radius));
    double speed = escape_speed * draw_speed_fraction(&stream);
    random_direction(&stream, side * radius, particle->position);
    random_direction(&stream, side * speed, particle->velocity);
}

static bool measure(const Report *report, Error *error)
{
    (void)error;
    report_print_pair(report, "half-mass radius", report_mass_radius(report, 0.5),
                      radius_holding(0.5));
    return true;
}

const Problem problem_plummer = {
    .name = "plummer",
    .dimension = 3,
    .resolution = {0, 0, 32},
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "eos.*",
};
