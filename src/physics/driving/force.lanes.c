#include "physics/driving/force.h"

#include "base/lanes.h"

/* The modes are added up in this many sums, on any instruction set. */
enum { PARTIAL_SUMS = 16 };

_Static_assert(MOST_MODES % PARTIAL_SUMS == 0 && PARTIAL_SUMS % LANES == 0, "whole vectors");

/* Of a phase in 2^-32 turns, from the Chebyshev series of sin(pi x) and cos(pi x) between -1 and
 * 1; good to 5e-5. */
INLINE void sine_and_cosine(IntLanes phase, Lanes *sine, Lanes *cosine)
{
    Lanes x = lanes_from_int(phase) * 0x1p-31F, x2 = x * x, x4 = x2 * x2;
    *sine =
        x * ((3.141527F - 5.16639F * x2) + x4 * ((2.542672F - 0.5818045F * x2) + 0.06400176F * x4));
    *cosine = (0.999959F - 4.932736F * x2) + x4 * ((4.041965F - 1.287356F * x2) + 0.1782072F * x4);
}

INLINE float add_up(const float sums[PARTIAL_SUMS])
{
    typedef float Four __attribute__((vector_size(16)));
    Four parts[PARTIAL_SUMS / 4];
    memcpy(parts, sums, sizeof parts);
    Four four = (parts[0] + parts[2]) + (parts[1] + parts[3]);
    return (four[0] + four[2]) + (four[1] + four[3]);
}

/* Where the particle is, `elapsed` after its last update. The lanes hold modes. */
INLINE void evaluate(const Waves *waves, const State *state, size_t i, double elapsed,
                     float value[3])
{
    uint32_t place[3];
    for (int axis = 0; axis < 3; axis++) {
        uint64_t position = predict_position(&state->particles, axis, i, elapsed,
                                             box_resolution(&state->box, axis));
        place[axis] = (uint32_t)((position - waves->origin[axis]) >> 32);
    }
    float sums[3][PARTIAL_SUMS];
    for (int first = 0; first < PARTIAL_SUMS; first += LANES) {
        Lanes sum[3] = {0};
        for (int m = first; m < waves->count; m += PARTIAL_SUMS) {
            /* Integers wrap around as phases do. */
            IntLanes phase = lanes_load_int(&waves->waves[0][m]) * place[0] +
                             lanes_load_int(&waves->waves[1][m]) * place[1] +
                             lanes_load_int(&waves->waves[2][m]) * place[2];
            Lanes sine, cosine;
            sine_and_cosine(phase, &sine, &cosine);
            for (int axis = 0; axis < 3; axis++)
                sum[axis] += lanes_load(&waves->cosine[axis][m]) * cosine +
                             lanes_load(&waves->sine[axis][m]) * sine;
        }
        for (int axis = 0; axis < 3; axis++)
            lanes_store(&sums[axis][first], sum[axis]);
    }
    for (int axis = 0; axis < 3; axis++)
        value[axis] = add_up(sums[axis]);
}

void LANES_NAME(driving_push)(const State *state, const void *constants, size_t i)
{
    const Force *force = constants;
    const Particles *particles = &state->particles;
    double elapsed = time_since_update(state, i), power = 0;
    float value[3];
    evaluate(&force->waves, state, i, elapsed, value);
    for (int axis = 0; axis < 3; axis++) {
        float push = value[axis] + force->uniform[axis];
        float total = particles->next_acceleration[axis][i] += push;
        next_rate_column(state, force->impulse, axis)[i] = push;
        /* At the velocity that the kick is about to give. */
        power +=
            push * (predict_smooth_velocity(state, axis, i, elapsed / 2) + total * elapsed / 2);
    }
    next_rate_column(state, force->work, 0)[i] = (float)power;
    limit_step(particles, i, force->longest_step, force->criterion);
}

void LANES_NAME(driving_preview)(const State *state, const void *constants, size_t i)
{
    const Preview *preview = constants;
    float value[3];
    evaluate(&preview->waves, state, i, time_since_update(state, i) + preview->ahead, value);
    for (int axis = 0; axis < 3; axis++)
        float_column(state, preview->answer, axis)[i] = value[axis];
}
