/* Uniform gas on a shaken lattice, with unit sound speed: a measure of throughput. */
#include "problems/definition.h"

#include "physics/sph/settings.h"
#include "physics/walls/settings.h"

enum { STEPS = 32 };
/* Both in units of the lattice spacing. */
static const double STEP = 0.125, JITTER = 0.2;
static const double VELOCITY_DISPERSION = 0.02;

static bool configure(Params *params, Error *error)
{
    (void)error;
    double step = STEP / (double)params->initial_conditions.resolution;
    if (isnan(params->time.fixed_step))
        problem_suggest(params, "time.max_step", step);
    problem_suggest(params, "time.end", STEPS * step);
    return true;
}

static Layout layout(const Params *params)
{
    return layout_periodic(
        block_unit((int)params->dimension, params->initial_conditions.resolution, false));
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    Random stream = scene_random(scene, particle->id);
    double reach = JITTER * scene->layout.blocks[0].spacing,
           gamma = eos_settings(scene->params)->gamma;
    for (int axis = 0; axis < 3; axis++) {
        particle->position[axis] += reach * (2 * random_uniform(&stream) - 1);
        particle->velocity[axis] = VELOCITY_DISPERSION * random_normal(&stream);
    }
    particle->internal_energy = gas_internal_energy((GasState){1, 0, 1 / gamma}, gamma);
}

enum { PARTICLES, DENSITY_ERROR, SPEED_SQUARED };

static void noise_terms(const ProblemParticle *particle, const void *context,
                        double terms[REPORT_TERMS])
{
    (void)context;
    terms[PARTICLES] = 1;
    terms[DENSITY_ERROR] = fabs(particle->density - 1);
    terms[SPEED_SQUARED] = vector_dot(particle->velocity, particle->velocity);
}

bool box_report(const Report *report, Error *error)
{
    (void)error;
    double totals[REPORT_TERMS];
    report_sum(report, noise_terms, NULL, totals);
    report_score(report, "L1 density", totals[DENSITY_ERROR] / totals[PARTICLES]);
    report_print(report, "rms speed", sqrt(totals[SPEED_SQUARED] / totals[PARTICLES]));
    return true;
}

static const char *objection(const Params *params, double age)
{
    (void)age;
    return boundaries_enclose(params, (int)params->dimension) ? NULL
                                                              : "the box does not hold the gas";
}

const Problem problem_box = {
    .name = "box",
    .dimension = 3,
    .resolution = {4096, 256, 64},
    .any_boundaries = true,
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .report = box_report,
    .follows = "eos.gamma|box.*",
    .follows_isothermal = true,
    .objection = objection,
};
