#include "physics/sph/guess.h"

#include <math.h>

#include "base/portable_math.h"

/* The distance to the third nearest in the leaf, or to the farthest if there are fewer. Infinite
 * for a particle that is alone. */
static double third_nearest(const State *state, size_t i)
{
    const Particles *particles = &state->particles;
    double nearest[3] = {INFINITY, INFINITY, INFINITY};
    size_t first = i / LEAF_SIZE * LEAF_SIZE;
    for (size_t j = first; j < MIN(first + LEAF_SIZE, particles->count); j++) {
        double squared = j == i ? INFINITY : 0;
        for (int axis = 0; axis < 3; axis++) {
            int64_t steps = (int64_t)(particles->position[axis][i] - particles->position[axis][j]);
            double apart = (double)steps * (0x1p-64 * state->box.range[axis]);
            squared += apart * apart;
        }
        for (int k = 0; k < 3; k++) {
            double farther = MAX(squared, nearest[k]);
            nearest[k] = MIN(squared, nearest[k]);
            squared = farther;
        }
    }
    return sqrt(isfinite(nearest[2]) ? nearest[2] : nearest[0]);
}

/* Where the curve jumps across a void, a particle is far from the rest of its leaf. A search that
 * wide would fetch most particles of all ranks, while one that is too narrow is merely repeated. */
static void trim_guesses(Particles *particles, size_t leaf)
{
    const float widest_ratio = 4;
    float *guesses = particles->support + leaf * LEAF_SIZE, least = INFINITY;
    size_t count = MIN(particles->count - leaf * LEAF_SIZE, LEAF_SIZE);
    for (size_t k = 0; k < count; k++)
        least = MIN(least, guesses[k]);
    for (size_t k = 0; k < count; k++)
        guesses[k] = MIN(guesses[k], widest_ratio * least);
}

void guess_supports(State *state, double neighbors, int64_t total_particles)
{
    /* A leaf holds only part of a particle's surroundings, so its third nearest is about the fifth.
     */
    double in_spacings = portable_pow(neighbors / 5, state->support_law.exponent);
    double mean_spacing = box_extent(&state->box) /
                          portable_pow((double)total_particles, state->support_law.exponent);
#pragma omp parallel for
    for (size_t i = 0; i < state->particles.count; i++) {
        double spacing = third_nearest(state, i);
        spacing = isfinite(spacing) ? MAX(spacing, box_cell(&state->box, 0)) : mean_spacing;
        double guess = supports_are_fixed(state) ? INFINITY : spacing * in_spacings;
        state->particles.support[i] = (float)MIN(guess, state->support_law.largest);
    }
    for (size_t leaf = 0; leaf < leaves_for(state->particles.count); leaf++)
        trim_guesses(&state->particles, leaf);
}
