/* A sound wave that travels to the right. Its solution is Riemann's simple wave, which includes the
 * steepening, so errors keep falling with resolution although the amplitude is finite. */
#include "base/portable_math.h"
#include "physics/sph/settings.h"
#include "problems/definition.h"
#include "problems/wave.h"

enum { CELLS_ACROSS = 8 };

typedef struct {
    double gamma, age;
} SimpleWave;

static Layout layout(const Params *params)
{
    Block block = block_at_resolution(params, 1);
    block_make_slab(&block, 1, CELLS_ACROSS);
    return layout_periodic(block);
}

static GasState initial_state(double gamma, double x)
{
    double density = wave_density(x), sound_speed = portable_pow(density, (gamma - 1) / 2);
    return (GasState){density, 2 * (sound_speed - 1) / (gamma - 1),
                      density * sound_speed * sound_speed / gamma};
}

/* Each state moves unchanged at its velocity plus its sound speed. */
static double arrival(double start, const void *context)
{
    const SimpleWave *wave = context;
    double velocity = initial_state(wave->gamma, start).velocity;
    return start + (1 + (wave->gamma + 1) / 2 * velocity) * wave->age;
}

static GasState state_at(const void *solution, double x)
{
    const SimpleWave *wave = solution;
    /* The states that start at whole numbers move at unit speed, and bracket the others. */
    double before = floor(x - wave->age);
    return initial_state(wave->gamma, find_root(arrival, wave, x, before - 1, before + 2));
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    SimpleWave wave = {eos_settings(scene->params)->gamma, 0};
    Profile profile = wave_profile(state_at, &wave);
    wave_shape(&profile, wave.gamma, particle);
}

static void pressure_term(const ProblemParticle *particle, const void *context,
                          double terms[REPORT_TERMS])
{
    (void)context;
    terms[0] = particle->pressure;
}

static bool measure(const Report *report, Error *error)
{
    SimpleWave wave = {eos_settings(report->params)->gamma, report->age};
    WaveSummary summary = wave_summarize(report);
    report_print(report, "density amplitude", summary.density.amplitude);
    report_print(report, "peak pressure", report_maximum(report, pressure_term, NULL));
    report_print(report, "kinetic energy per mass", summary.kinetic_energy);
    Profile profile = wave_profile(state_at, &wave);
    return profile_report(report, &profile, error);
}

static const char *objection(const Params *params, double age)
{
    return age > wave_breaking_time(eos_settings(params)->gamma)
               ? "the wave has steepened into a shock"
               : NULL;
}

const Problem problem_sound_wave = {
    .name = "sound_wave",
    .dimension = 3,
    .resolution = {128, 64, 64},
    .configure = problem_end_at_time_one,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "eos.gamma",
    .objection = objection,
};
