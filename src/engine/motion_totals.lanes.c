#include "engine/motion_totals.h"

#include "base/lanes.h"

typedef double LeafRow[LEAF_SIZE];

/* Along one axis. A particle that is predicted by t along a parabola gains m (v x a) t^2 / 2, which
 * no torque has given it, and which the end of its step takes back. A lever that is longer by
 * a t^2 / 2 leaves that out. */
INLINE void sample_axis(const State *restrict state, const MotionUnits *units, int axis,
                        size_t count, const double *restrict elapsed, LeafSample *restrict leaf,
                        double *restrict lever, double *restrict velocity)
{
    const Box *box = &state->box;
    const Particles *particles = &state->particles;
    const AxisDecoder decoder = box_decoder(box, axis, state->time);
    size_t first = leaf->first;
    double resolution = box_resolution(box, axis);
    for (size_t k = 0; k < count; k++)
        lever[k] = axis_decode(
            &decoder, predict_position(particles, axis, first + k, elapsed[k], resolution));
    for (size_t k = 0; k < count; k++)
        leaf->position[k][axis] = lever[k];
    for (size_t k = 0; k < count; k++) {
        lever[k] += particles->acceleration[axis][first + k] * elapsed[k] * elapsed[k] / 2 *
                    box->scales.length;
        velocity[k] =
            predict_smooth_velocity(state, axis, first + k, elapsed[k]) * units->velocity +
            box->drift[axis];
    }
}

INLINE void sample(const State *restrict state, const MotionUnits *units, size_t count,
                   LeafSample *restrict leaf, double *restrict sums)
{
    LeafRow elapsed, lever[3], velocity[3], terms[MOTION_TOTALS];
    for (size_t k = 0; k < count; k++) {
        elapsed[k] = time_since_update(state, leaf->first + k);
        leaf->mass[k] = state->particles.mass[leaf->first + k] * units->mass;
    }
    for (int axis = 0; axis < 3; axis++)
        sample_axis(state, units, axis, count, elapsed, leaf, lever[axis], velocity[axis]);
    if (count < LEAF_SIZE) {
        memset(terms, 0, sizeof terms);
        memset(leaf->mass + count, 0, (LEAF_SIZE - count) * sizeof *leaf->mass);
    }
    for (size_t k = 0; k < count; k++) {
        double own[MOTION_TOTALS];
        moving_mass_terms(leaf->mass[k], (double[]){lever[0][k], lever[1][k], lever[2][k]},
                          (double[]){velocity[0][k], velocity[1][k], velocity[2][k]}, own);
        for (int total = 0; total < MOTION_TOTALS; total++)
            terms[total][k] = own[total];
    }
    for (int total = 0; total < MOTION_TOTALS; total++)
        sums[total] = leaf_sum(terms[total]);
}

void LANES_NAME(sample_motion)(const State *state, const MotionUnits *units, LeafSample *leaf,
                               double sums[MOTION_TOTALS])
{
    /* With a constant count, the loops are whole vectors. */
    if (leaf->count == LEAF_SIZE)
        sample(state, units, LEAF_SIZE, leaf, sums);
    else
        sample(state, units, leaf->count, leaf, sums);
}
