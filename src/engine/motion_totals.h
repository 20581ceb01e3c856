/* The totals that follow from masses, positions and velocities alone. */
#ifndef ASPHODEL_ENGINE_MOTION_TOTALS_H
#define ASPHODEL_ENGINE_MOTION_TOTALS_H

#include "engine/pass.h"
#include "particles/motion.h"

/* Angular momentum is about the user's origin. Here, the energy is the kinetic one too. */
enum {
    TOTAL_MASS,
    TOTAL_KINETIC_ENERGY,
    TOTAL_ENERGY,
    TOTAL_MOMENTUM,
    TOTAL_ANGULAR_MOMENTUM = TOTAL_MOMENTUM + 3,
    MOTION_TOTALS = TOTAL_ANGULAR_MOMENTUM + 3
};

INLINE void moving_mass_terms(double mass, const double x[3], const double v[3],
                              double terms[MOTION_TOTALS])
{
    terms[TOTAL_MASS] = mass;
    terms[TOTAL_KINETIC_ENERGY] = mass * (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]) / 2;
    terms[TOTAL_ENERGY] = terms[TOTAL_KINETIC_ENERGY];
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        terms[TOTAL_MOMENTUM + axis] = mass * v[axis];
        terms[TOTAL_ANGULAR_MOMENTUM + axis] = mass * (x[next] * v[last] - x[last] * v[next]);
    }
}

/* A leaf is the same on any number of ranks, so within one, plain sums will do. This one goes by
 * halves, which rounds the same with vectors of any width. */
INLINE double leaf_sum(const double terms[LEAF_SIZE])
{
    double sums[LEAF_SIZE / 2];
    for (int k = 0; k < LEAF_SIZE / 2; k++)
        sums[k] = terms[k] + terms[k + LEAF_SIZE / 2];
    for (int half = LEAF_SIZE / 4; half > 0; half /= 2)
        for (int k = 0; k < half; k++)
            sums[k] += sums[k + half];
    return sums[0];
}

/* The particles [first, first + count) of one leaf, as they are now and in the user's units. */
typedef struct {
    size_t first, count;
    double mass[LEAF_SIZE]; /* 0 beyond `count` */
    double position[LEAF_SIZE][3];
    bool are_leaving; /* then the energy of a pair counts in full */
} LeafSample;

/* The leaf's share of a total, from what each has per unit mass. */
INLINE double mass_weighted_sum(const LeafSample *leaf, const double per_mass[LEAF_SIZE])
{
    double terms[LEAF_SIZE];
    for (size_t k = 0; k < LEAF_SIZE; k++)
        terms[k] = k < leaf->count ? per_mass[k] * leaf->mass[k] : 0;
    return leaf_sum(terms);
}

/* What turns internal values into the user's. */
typedef struct {
    double mass, velocity;
} MotionUnits;

/* Fills in the masses and positions of `leaf`, and sets `sums` to its totals. */
typedef void MotionSampler(const State *state, const MotionUnits *units, LeafSample *leaf,
                           double sums[MOTION_TOTALS]);

DECLARE_KERNEL(MotionSampler, sample_motion);

/* For *.device.c files: the same for the whole `index`-th leaf. */
INLINE void sample_leaf_on_device(const State *state, const MotionUnits *units, size_t index,
                                  LeafSample *leaf, double sums[MOTION_TOTALS])
{
    leaf->first = index * LEAF_SIZE;
    leaf->count = MIN(state->particles.count - leaf->first, LEAF_SIZE);
    leaf->are_leaving = false;
    sample_motion_device(state, units, leaf, sums);
}

/* Its constants are the MotionUnits, and it writes the MOTION_TOTALS. */
DECLARE_DEVICE_KERNEL(LeafKernel, sum_motion);

#endif
