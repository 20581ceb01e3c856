/* The two problems that are relaxed: a periodic glass, and a sphere with a user's profile. Both
 * start as a shaken lattice, which has lost its order but, unlike random points, has no large
 * clumps that would take long to even out. */
#include "base/portable_math.h"
#include "physics/sph/settings.h"
#include "problems/definition.h"

/* In particle spacings. It damps the lattice's Bragg peaks by exp(-pi^2). */
static const double SHAKE = 0.5;

static void shake(const ProblemScene *scene, ProblemParticle *particle, double spacing)
{
    Random stream = scene_random(scene, particle->id);
    for (int axis = 0; axis < scene->params->dimension; axis++)
        particle->position[axis] += SHAKE * spacing * random_normal(&stream);
    double gamma = eos_settings(scene->params)->gamma;
    particle->internal_energy = gas_internal_energy((GasState){1, 0, 1 / gamma}, gamma);
}

static Layout glass_layout(const Params *params)
{
    return layout_periodic(
        block_unit((int)params->dimension, params->initial_conditions.resolution, false));
}

static void glass_shape(const ProblemScene *scene, ProblemParticle *particle)
{
    shake(scene, particle, scene->layout.blocks[0].spacing);
}

static Layout sphere_layout(const Params *params)
{
    return layout_open(block_ball(params));
}

/* A uniform ball of unit mass. What is shaken out of it is mirrored back, volume for volume. */
static void sphere_shape(const ProblemScene *scene, ProblemParticle *particle)
{
    shake(scene, particle, portable_cbrt(block_site_mass(&scene->layout.blocks[0])));
    double radius = vector_length(particle->position);
    if (radius > 1)
        vector_scale(particle->position,
                     portable_cbrt(fabs(remainder(radius * radius * radius, 2))) / radius);
    particle->mass = 1 / (double)scene->count;
}

static bool sphere_report(const Report *report, Error *error)
{
    (void)error;
    report_print(report, "half-mass radius", report_mass_radius(report, 0.5));
    report_print(report, "90% mass radius", report_mass_radius(report, 0.9));
    return true;
}

const Problem problem_glass = {
    .name = "glass",
    .dimension = 3,
    .resolution = {256, 128, 32},
    .relaxation = RELAX_GLASS,
    .configure = problem_end_at_time_one,
    .layout = glass_layout,
    .shape = glass_shape,
    .report = box_report,
    .follows = "eos.gamma",
    .follows_isothermal = true,
};

const Problem problem_sphere = {
    .name = "sphere",
    .dimension = 3,
    .resolution = {0, 0, 32},
    .relaxation = RELAX_SPHERE,
    .configure = problem_end_at_time_one,
    .layout = sphere_layout,
    .shape = sphere_shape,
    .report = sphere_report,
    .follows = "*",
};
