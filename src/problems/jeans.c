/* A sound wave slowed by its own gravity: omega^2 = c^2 k^2 - 4 pi G rho (Jeans 1902). */
#include "base/portable_math.h"
#include "physics/gravity/settings.h"
#include "physics/sph/settings.h"
#include "problems/definition.h"
#include "problems/wave.h"

/* Not a whole number, or a wave that stood still would look right. At a multiple of 1/4, a weak
 * wave that runs the other way does not bias the phase. */
static const double PERIODS = 0.75;
/* In units of the particle spacing. */
static const double SOFTENING = 0.25;

typedef struct {
    double gamma, speed, age;
} LinearWave;

static LinearWave linear_wave(const Params *params, double age)
{
    return (LinearWave){eos_settings(params)->gamma,
                        sqrt(1 - gravity_settings(params)->constant / M_PI), age};
}

static bool configure(Params *params, Error *error)
{
    problem_suggest_gravity(params, SOFTENING / (double)params->initial_conditions.resolution);
    /* In classic, the cubic spline carries sound 4% too fast through this lattice. */
    params_suggest(params, "kernel.family", "wendland_c2");
    if (gravity_settings(params)->constant >= M_PI)
        return params_refuse(params, "gravity.constant", error,
                             "jeans needs a gravity.constant below pi, or the wave collapses");
    problem_suggest(params, "time.end", PERIODS / linear_wave(params, 0).speed);
    return true;
}

static Layout layout(const Params *params)
{
    return layout_periodic(block_at_resolution(params, 1));
}

static GasState state_at(const void *solution, double x)
{
    const LinearWave *wave = solution;
    double density = wave_density(x - wave->speed * wave->age);
    return (GasState){density, wave->speed * (density - 1),
                      portable_pow(density, wave->gamma) / wave->gamma};
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    LinearWave wave = linear_wave(scene->params, 0);
    Profile profile = wave_profile(state_at, &wave);
    wave_shape(&profile, wave.gamma, particle);
}

static bool measure(const Report *report, Error *error)
{
    LinearWave wave = linear_wave(report->params, report->age);
    if (wave.age > 0 && report->is_scored) {
        /* One snapshot gives the distance traveled only up to whole wavelengths. */
        double lead = remainder(wave_summarize(report).velocity.shift - wave.speed * wave.age, 1);
        report_print_pair(report, "angular frequency", 2 * M_PI * (wave.speed + lead / wave.age),
                          2 * M_PI * wave.speed);
    }
    Profile profile = wave_profile(state_at, &wave);
    return profile_report(report, &profile, error);
}

/* By then, the overtone of a sound wave has an eighth of its amplitude. */
static const char *objection(const Params *params, double age)
{
    return age > wave_breaking_time(eos_settings(params)->gamma) / 4
               ? "the wave has steepened beyond linear theory"
               : NULL;
}

const Problem problem_jeans = {
    .name = "jeans",
    .dimension = 3,
    .resolution = {0, 0, 20},
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "eos.gamma",
    .objection = objection,
};
