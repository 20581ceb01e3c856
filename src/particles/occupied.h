/* How much of the box the particles take up. */
#ifndef ASPHODEL_PARTICLES_OCCUPIED_H
#define ASPHODEL_PARTICLES_OCCUPIED_H

#include "particles/motion.h"

/* In steps of a position, along each axis. */
typedef struct {
    double low[3], high[3];
} Occupied;

static inline Occupied occupied_by_none(void)
{
    return (Occupied){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline void occupied_include(Occupied *occupied, int axis, double low, double high)
{
    occupied->low[axis] = fmin(occupied->low[axis], low);
    occupied->high[axis] = fmax(occupied->high[axis], high);
}

/* All that every `stride`-th particle from `first` on and its support can reach before its step
 * ends. All are within a step. */
static inline Occupied occupied_by(const State *state, size_t first, size_t stride)
{
    const Particles *particles = &state->particles;
    Occupied occupied = occupied_by_none();
    for (int axis = 0; axis < state->box.dimension; axis++)
        for (size_t i = first; i < particles->count && !state->box.periodic[axis]; i += stride) {
            if (particles->type[i] == TYPE_NONE)
                continue;
            double step =
                (double)(particles->step_end[i] - particles->step_begin[i]) * state->clock.tick;
            double reach = step * (fabs(particles->velocity[axis][i]) +
                                   step / 2 * fabsf(particles->acceleration[axis][i]));
            reach += particles->type[i] == TYPE_GAS ? particles->support[i] : 0;
            reach *= box_resolution(&state->box, axis);
            const double position = (double)(int64_t)particles->position[axis][i];
            occupied_include(&occupied, axis, position - reach, position + reach);
        }
    return occupied;
}

#endif
