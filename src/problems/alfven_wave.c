/* The circularly polarized Alfven wave of Toth (2000), an exact solution at any amplitude. It runs
 * at an angle to the lattice, in the boxes of Gardiner & Stone (2005, 2008). */
#include "base/portable_math.h"
#include "problems/magnetized.h"

static const double PRESSURE = 0.1, AMPLITUDE = 0.1;

/* The unit vector along the mean field, and two across it. */
typedef struct {
    double along[3], across[2][3];
} Frame;

/* Along (1), (1, 2) or (1, 2, 2). */
static Frame frame_of(const Params *params)
{
    Frame frame = {.along = {1, params->dimension > 1 ? 2 : 0, params->dimension > 2 ? 2 : 0}};
    vector_scale(frame.along, 1 / vector_length(frame.along));
    vector_cross((double[3]){0, 0, 1}, frame.along, frame.across[0]);
    vector_scale(frame.across[0], 1 / vector_length(frame.across[0]));
    vector_cross(frame.along, frame.across[0], frame.across[1]);
    return frame;
}

/* Each side of the box spans one wavelength. */
static Layout layout(const Params *params)
{
    return layout_oblong(params, 1 / frame_of(params).along[0]);
}

/* With its velocity equal to its field, the wave runs against the mean field, at unit speed. */
static MhdState state_at(const Frame *frame, double phase)
{
    double sine = portable_sin_turns(phase), cosine = portable_cos_turns(phase);
    MhdState state = {.density = 1, .pressure = PRESSURE};
    for (int axis = 0; axis < 3; axis++) {
        state.velocity[axis] =
            AMPLITUDE * (sine * frame->across[0][axis] + cosine * frame->across[1][axis]);
        state.field[axis] = frame->along[axis] + state.velocity[axis];
    }
    return state;
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    Frame frame = frame_of(scene->params);
    magnetized_shape(scene->params, state_at(&frame, vector_dot(frame.along, particle->position)),
                     particle);
}

const Problem problem_alfven_wave = {
    .name = "alfven_wave",
    .dimension = 3,
    .resolution = {128, 64, 32},
    .is_magnetic = true,
    .configure = problem_end_at_time_one,
    .layout = layout,
    .shape = shape,
    .follows = "eos.gamma",
};
