/* The cloud of Boss & Bodenheimer (1979): one solar mass turns as a solid body, and is denser along
 * one axis. It forms a binary. The gas is isothermal until it traps its radiation. */
#include "base/constants.h"
#include "base/portable_math.h"
#include "physics/sph/settings.h"
#include "problems/cloud.h"

/* In cgs. The thermal and the rotational energy are 0.25 and 0.20 of the gravitational. */
static const Cloud CLOUD = {.radius = 3.2e16,
                            .angular_speed = 1.6e-12,
                            .creation_density = 1e-11,
                            .accretion_radius = 10 * CGS_ASTRONOMICAL_UNIT,
                            .free_fall_times = 1.5};
static const double SOUND_SPEED = 2.04e4;
/* The density goes as 1 + AMPLITUDE cos(2 phi). */
static const double AMPLITUDE = 0.5;

static bool configure(Params *params, Error *error)
{
    if (!cloud_configure(params, &CLOUD, error))
        return false;
    problem_suggest(params, "eos.sound_speed", cloud_speed(params, SOUND_SPEED));
    if (eos_settings(params)->type == EOS_BAROTROPIC) {
        problem_suggest(params, "eos.break_densities", cloud_density(params, OPAQUE_DENSITY));
        problem_suggest(params, "eos.exponents", OPAQUE_EXPONENT);
    }
    return true;
}

static Layout layout(const Params *params)
{
    return layout_open(block_ball(params));
}

/* A site at the angle s moves to the phi at which phi + AMPLITUDE sin(2 phi) / 2 = s. */
static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    enum { ITERATIONS = 40 };
    Units units = params_units(scene->params);
    double *x = particle->position, site[2] = {x[0], x[1]};
    for (int k = 0; k < ITERATIONS; k++) {
        double turns = -AMPLITUDE * x[0] * x[1] / (x[0] * x[0] + x[1] * x[1]) / (2 * M_PI);
        double cosine = portable_cos_turns(turns), sine = portable_sin_turns(turns);
        x[0] = site[0] * cosine - site[1] * sine;
        x[1] = site[0] * sine + site[1] * cosine;
    }
    vector_scale(x, CLOUD.radius / units.length);
    cloud_rotation(scene->params, &CLOUD, x, particle->velocity);
    particle->mass = CGS_SOLAR_MASS / units.mass / (double)scene->count;
}

static bool measure(const Report *report, Error *error)
{
    (void)error;
    ProblemParticles sinks = cloud_report(report, &CLOUD);
    if (sinks.count >= 2) {
        report_print(report, "mass of the primary", sinks.items[0].mass);
        report_print(report, "mass of the secondary", sinks.items[1].mass);
        double apart[3];
        for (int axis = 0; axis < 3; axis++)
            apart[axis] = sinks.items[1].position[axis] - sinks.items[0].position[axis];
        report_print(report, "separation", vector_length(apart));
    }
    LIST_FREE(&sinks);
    return true;
}

const Problem problem_boss_bodenheimer = {
    .name = "boss_bodenheimer",
    .dimension = 3,
    .resolution = {0, 0, 46},
    .units = UNITS_STELLAR,
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "*",
};
