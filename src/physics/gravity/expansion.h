/* The field of distant nodes as one series about the middle of a group: the step from multipoles to
 * a local expansion of the fast multipole method. The series' unit of length is the group's radius.
 * For *.lanes.c files. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_EXPANSION_H
#define ASPHODEL_PHYSICS_GRAVITY_EXPANSION_H

#include "physics/gravity/encounter.h"
#include "physics/gravity/harmonics.h"

enum { QUADRUPOLE_TERMS = 5 };

/* A vector of nodes, ready to be expanded. */
typedef struct {
    Vector inverse; /* of their places in the unit sphere */
    Lanes inverse_squared, depth;
    Lanes quadrupole[QUADRUPOLE_TERMS]; /* the harmonics of degree 2, per mass */
} Distant;

INLINE Distant distant_nodes(const TreeArrays *tree, const TargetGroup *group,
                             const uint32_t *numbers)
{
    const Encounter meeting = encounter(tree, group, source_of_nodes(tree, numbers), true, false);
    const Source *nodes = &meeting.source;
    const Lanes *q = nodes->second;
    const float unit = meeting.group->radius, per_area = 1 / (unit * unit);
    const Vector apart = separation_from_middle(meeting.group, meeting.from_first);
    const Nearness near = nearness_at(vector_dot(apart, apart));
    const Lanes per_mass = ratio_or_zero(lanes_all(1), nodes->mass);
    return (Distant){vector_scaled(unit * near.squared, apart),
                     unit * unit * near.squared,
                     nodes->mass * near.inverse,
                     {(3 * q[ZZ] - nodes->trace) * per_mass * (per_area / 4),
                      q[XZ] * per_mass * (per_area / 2), q[YZ] * per_mass * (per_area / 2),
                      (q[XX] - q[YY]) * per_mass * (per_area / 8),
                      q[XY] * per_mass * (per_area / 4)}};
}

INLINE void expand(const Distant *nodes, Harmonics *series)
{
    Harmonics field, moments;
    find_harmonics(&field, false, nodes->depth, nodes->inverse, nodes->inverse_squared);
#pragma GCC unroll 5
    for (int k = 0; k < QUADRUPOLE_TERMS; k++)
        moments.terms[real_part_at(2, 0) + k] = nodes->quadrupole[k];
#pragma GCC unroll 8
    for (int n = 0; n <= HIGHEST_DEGREE; n++)
#pragma GCC unroll 8
        for (int m = 0; m <= n; m++) {
            Complex term = harmonic(&field, n, m);
            if (n + 2 <= HIGHEST_DEGREE)
                term = add_shifted(term, &moments, 2, &field, n, m);
            const Complex sum = harmonic(series, n, m);
            set_harmonic(series, n, m, (Complex){sum.re + term.re, sum.im + term.im});
        }
}

/* The series at a target is its depth, and that of degree 1 there is its acceleration. Here the
 * lanes are targets. `partial` has the Harmonics of the LEAF_SIZE partial sums. */
static inline void add_series(const TargetGroup *group, TargetRange served, const void *partial,
                              float sums[LEAF_SIZE][SUM_COUNT])
{
    Harmonics series, powers;
    for (int k = 0; k < HARMONICS; k++) {
        float term[LEAF_SIZE];
        for (int l = 0; l < LEAF_SIZE; l += LANES)
            lanes_store(term + l, lanes_load((const Lanes *)partial + (l / LANES * HARMONICS + k)));
        series.terms[k] = lanes_all(folded(term));
    }
    const float per_unit = 1 / group->radius;
    for (int first = served.first; first < served.end; first += LANES) {
        const Vector at = {(lanes_load(group->offset[0] + first) - group->middle[0]) * per_unit,
                           (lanes_load(group->offset[1] + first) - group->middle[1]) * per_unit,
                           (lanes_load(group->offset[2] + first) - group->middle[2]) * per_unit};
        find_harmonics(&powers, true, lanes_all(1), at, vector_dot(at, at));
        Complex depth = {{0}, {0}}, axial = depth, across = depth;
#pragma GCC unroll 8
        for (int k = HIGHEST_DEGREE; k >= 0; k--) {
            depth = add_shifted(depth, &powers, k, &series, 0, 0);
            if (k < HIGHEST_DEGREE) {
                axial = add_shifted(axial, &powers, k, &series, 1, 0);
                across = add_shifted(across, &powers, k, &series, 1, 1);
            }
        }
        for (int l = 0; l < MIN(served.end - first, LANES); l++) {
            float *sum = sums[first + l];
            sum[SUM_ACCELERATION] += per_unit * across.re[l];
            sum[SUM_ACCELERATION + 1] += per_unit * across.im[l];
            sum[SUM_ACCELERATION + 2] += per_unit * axial.re[l];
            sum[SUM_DEPTH] += depth.re[l];
        }
    }
}

/* Adds to the sums of the targets. */
static inline void sum_distant(const TreeArrays *tree, const TargetGroup *group,
                               const IndexList *nodes, float sums[LEAF_SIZE][SUM_COUNT])
{
    Harmonics series[LEAF_SIZE / LANES] = {0};
    for (size_t first = 0; first < nodes->count; first += NODE_BLOCK) {
        const size_t count = MIN(nodes->count - first, NODE_BLOCK);
        Distant block[NODE_BLOCK / LANES];
        for (size_t k = 0; k < count; k += LANES)
            block[k / LANES] = distant_nodes(tree, group, nodes->items + first + k);
        for (size_t k = 0; k < count; k += LANES)
            expand(&block[k / LANES], &series[(first + k) % LEAF_SIZE / LANES]);
    }
    add_series(group, targets_served(tree, group), series, sums);
}

#endif
