/* The circularly polarized Alfven wave of Toth (2000), an exact solution at any amplitude. It runs
 * at an angle to the lattice, in the boxes of Gardiner & Stone (2005, 2008). */
#include "base/portable_math.h"
#include "problems/magnetized.h"

static const double PRESSURE = 0.1, AMPLITUDE = 0.1;

typedef struct {
    double along[3], across[2][3]; /* the unit vector of the mean field, and two others */
    double age;
} Wave;

/* Along (1), (1, 2) or (1, 2, 2). */
static Wave wave_at(const Params *params, double age)
{
    Wave wave = {.along = {1, params->dimension > 1 ? 2 : 0, params->dimension > 2 ? 2 : 0},
                 .age = age};
    vector_scale(wave.along, 1 / vector_length(wave.along));
    vector_cross((double[3]){0, 0, 1}, wave.along, wave.across[0]);
    vector_scale(wave.across[0], 1 / vector_length(wave.across[0]));
    vector_cross(wave.along, wave.across[0], wave.across[1]);
    return wave;
}

/* Each side of the box spans one wavelength. */
static Layout layout(const Params *params)
{
    return layout_oblong(params, 1 / wave_at(params, 0).along[0]);
}

/* With its velocity equal to its field, the wave runs against the mean field, at unit speed. */
static MhdState state_at(const void *context, const double position[3])
{
    const Wave *wave = context;
    double phase = vector_dot(wave->along, position) + wave->age;
    double sine = portable_sin_turns(phase), cosine = portable_cos_turns(phase);
    MhdState state = {.density = 1, .pressure = PRESSURE};
    for (int axis = 0; axis < 3; axis++) {
        state.velocity[axis] =
            AMPLITUDE * (sine * wave->across[0][axis] + cosine * wave->across[1][axis]);
        state.field[axis] = wave->along[axis] + state.velocity[axis];
    }
    return state;
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    Wave wave = wave_at(scene->params, 0);
    magnetized_shape(scene->params, state_at(&wave, particle->position), particle);
}

static bool measure(const Report *report, Error *error)
{
    Wave wave = wave_at(report->params, report->age);
    MhdSolution solution = {state_at, &wave};
    magnetized_score(report, solution, 0, INFINITY);
    return report->params->dimension > 1 || magnetized_write(report, solution, 1, NAN, error);
}

const Problem problem_alfven_wave = {
    .name = "alfven_wave",
    .dimension = 3,
    .resolution = {128, 64, 32},
    .is_magnetic = true,
    .configure = problem_end_at_time_one,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "eos.gamma",
};
