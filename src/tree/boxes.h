/* Puts boxes around particles, and tests them against a probe; for *.lanes.c files. */
#ifndef ASPHODEL_TREE_BOXES_H
#define ASPHODEL_TREE_BOXES_H

#include "base/lanes.h"
#include "tree/search.h"

/* The largest of sign * values, over the chosen `bits` of a leaf. */
INLINE float largest_of(const float *values, float sign, unsigned bits)
{
    Lanes largest = lanes_all(-INFINITY);
    for (int l = 0; l < LEAF_SIZE; l += LANES) {
        Lanes candidates = lanes_max(sign * lanes_load(values + l), largest);
        largest = lanes_select(mask_from_bits(bits >> l), candidates, largest);
    }
    return lanes_largest(largest);
}

/* The interval around the chosen cells; also each one's `offsets` from its center. */
INLINE void enclose(const uint32_t *cells, unsigned bits, uint32_t *center, float *half,
                    float offsets[LEAF_SIZE])
{
    uint32_t anchor = cells[__builtin_ctz(bits)];
    for (int l = 0; l < LEAF_SIZE; l += LANES)
        lanes_store(offsets + l, lanes_from_int(lanes_load_int(cells + l) - anchor));
    float high = largest_of(offsets, 1, bits), low = -largest_of(offsets, -1, bits);
    int32_t middle = (int32_t)((low + high) / 2);
    for (int l = 0; l < LEAF_SIZE; l += LANES)
        lanes_store(offsets + l, lanes_load(offsets + l) - (float)middle);
    *center = anchor + (uint32_t)middle;
    *half = padded_half((high - low) / 2);
}

static inline Summary measure_leaf(const void *context, size_t leaf)
{
    const State *state = context;
    const Particles *particles = &state->particles;
    size_t first = leaf * LEAF_SIZE;
    Summary summary = summary_empty();
    for (size_t i = first; i < MIN(first + LEAF_SIZE, particles->count); i++)
        summary.next = MIN(summary.next, particles->step_end[i]);
    unsigned gas = gas_in_leaf(particles, leaf);
    if (!gas)
        return summary;

    double elapsed[LEAF_SIZE], whole[LEAF_SIZE];
    float reach[LEAF_SIZE];
#pragma omp simd
    for (size_t k = 0; k < LEAF_SIZE; k++) {
        size_t i = first + k;
        elapsed[k] = time_since_update(state, i);
        whole[k] =
            ticks_as_double(particles->step_end[i] - particles->step_begin[i]) * state->clock.tick;
        float support_now = predict_support(state, i, time_asleep(state, i));
        float support_later = predict_support(state, i, (float)whole[k]);
        reach[k] = reach_of_support(&state->box, MAX(support_now, support_later)) * SUPPORT_MARGIN;
    }
    for (int axis = 0; axis < 3; axis++) {
        double resolution = box_resolution(&state->box, axis);
        float per_length = (float)(resolution * 0x1p-32);
        double per_speed = resolution * 0x1p-32 * state->clock.tick;
        uint32_t cells[LEAF_SIZE];
        float slowest[LEAF_SIZE], fastest[LEAF_SIZE], offsets[LEAF_SIZE];
#pragma omp simd
        for (size_t k = 0; k < LEAF_SIZE; k++) {
            size_t i = first + k;
            cells[k] = predict_position(particles, axis, i, elapsed[k], resolution) >> 32;
            /* The mean velocity from now until any time in the step lies between these. */
            double midway = (elapsed[k] + whole[k]) / 2;
            float early = (float)(predict_velocity(particles, axis, i, elapsed[k]) * per_speed);
            float late = (float)(predict_velocity(particles, axis, i, midway) * per_speed);
            slowest[k] = MIN(early, late);
            fastest[k] = MAX(early, late);
        }
        Bounds *bounds = &summary.bounds;
        enclose(cells, gas, &bounds->center[axis], &bounds->half[axis], offsets);
        for (int l = 0; l < LEAF_SIZE; l += LANES)
            lanes_store(offsets + l,
                        lanes_abs(lanes_load(offsets + l)) + lanes_load(reach + l) * per_length);
        bounds->reach[axis] = padded_half(largest_of(offsets, 1, gas));
        summary_set_velocities(&summary, axis, -largest_of(slowest, -1, gas),
                               largest_of(fastest, 1, gas));
    }
    return summary;
}

INLINE unsigned children_in_range(const Node *node, const Probe *probe, const SearchRule *rule,
                                  bool mutual, bool has_moved)
{
    float elapsed = (float)(rule->now - node->tick);
    unsigned bits = 0;
#pragma GCC unroll 4
    for (int l = 0; l < TREE_WIDTH; l += LANES) {
        Lanes gaps[3], beyond_reach = lanes_all(-INFINITY);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            IntLanes center = lanes_load_int(node->center[axis] + l);
            Lanes room = lanes_all(probe->half[axis]);
            if (has_moved) {
                center += lanes_truncate(lanes_load(node->velocity[axis] + l) * elapsed);
                room =
                    lanes_rough_fma(lanes_load(node->spread[axis] + l), lanes_all(elapsed), room);
            }
            Lanes apart = lanes_rough_fma(lanes_abs(lanes_from_int(center - probe->center[axis])),
                                          lanes_all(0.999999F), -room);
            gaps[axis] =
                lanes_positive_part(apart - lanes_load(node->half[axis] + l)) * rule->cell[axis];
            beyond_reach = lanes_max(beyond_reach, apart - lanes_load(node->reach[axis] + l));
        }
        Lanes gap_squared = lanes_rough_fma(gaps[0], gaps[0], gaps[1] * gaps[1]);
        Mask near = lanes_at_most(lanes_rough_fma(gaps[2], gaps[2], gap_squared),
                                  lanes_all(probe->radius * probe->radius));
        if (mutual)
            near |= lanes_at_most(beyond_reach, lanes_all(0));
        bits |= mask_bits(near) << l;
    }
    return bits;
}

#endif
