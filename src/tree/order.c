#include "tree/order.h"

#include <math.h>
#include <string.h>

#include "base/geometry.h"
#include "base/memory.h"
#include "tree/hilbert.h"

OrderKey *order_keys(const State *state, uint64_t turn, const Span *spans, size_t span_count)
{
    const Particles *particles = &state->particles;
    const Box *box = &state->box;
    HilbertCurve curve = hilbert_curve(box->dimension, turn);
    /* The curve fills a cube around the box, or leaves would be as stretched as the box. */
    double share_of_cube[3], resolution[3];
    for (int axis = 0; axis < 3; axis++) {
        share_of_cube[axis] = box->range[axis] / longest_side(box->range);
        resolution[axis] = box_resolution(box, axis);
    }

    OrderKey *keys = NEW_ARRAY(OrderKey, particles->count);
#pragma omp parallel for
    for (size_t i = 0; i < particles->count; i++) {
        uint32_t cell[3]; /* 0 on an unused axis, which has no range */
        for (int axis = 0; axis < 3; axis++) {
            uint64_t position =
                predict_position(particles, axis, i, time_since_update(state, i), resolution[axis]);
            uint32_t from_edge = (uint32_t)(position >> 32) + (box->periodic[axis] ? 0 : 1U << 31);
            cell[axis] = (uint32_t)(from_edge * share_of_cube[axis]);
        }
        HilbertKey key = hilbert_key(&curve, cell);
        keys[i] = (OrderKey){{key.high, (uint64_t)key.low << 32, particles->id[i]}};
        if (particles->type[i] == TYPE_NONE)
            keys[i].words[0] = keys[i].words[1] = UINT64_MAX;
    }
    OrderKey *key = keys;
    for (const Span *span = spans; span < spans + span_count; span++)
        for (int64_t k = 0; k < span->count; k++)
            key++->words[ORDER_PREVIOUS_PLACE] = (uint64_t)(span->first + k);
    return keys;
}

size_t order_count_below(const OrderKey *keys, size_t count, const OrderKey *bound)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (order_less(&keys[middle], bound))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void insertion_sort(OrderKey *keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        OrderKey key = keys[i];
        size_t place = i;
        for (; place > 0 && order_less(&key, &keys[place - 1]); place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

static void merge_sort(OrderKey *keys, OrderKey *spare, size_t count)
{
    enum { SHORT = 16, WORTH_A_TASK = 1 << 13 };
    if (count <= SHORT) {
        insertion_sort(keys, count);
        return;
    }
    size_t half = count / 2;
    if (count < WORTH_A_TASK) {
        merge_sort(keys, spare, half);
        merge_sort(keys + half, spare, count - half);
    } else {
#pragma omp task
        merge_sort(keys, spare, half);
        merge_sort(keys + half, spare + half / 2, count - half);
#pragma omp taskwait
    }
    size_t settled = order_count_below(keys, half, &keys[half]);
    memcpy(spare, keys + settled, (half - settled) * sizeof *keys);
    const OrderKey *left = spare, *left_end = spare + half - settled, *right = keys + half;
    for (OrderKey *out = keys + settled; left < left_end; out++)
        *out = right < keys + count && order_less(right, left) ? *right++ : *left++;
}

void order_sort(OrderKey *keys, size_t count)
{
    OrderKey *spare = NEW_ARRAY(OrderKey, count / 2);
#pragma omp parallel
#pragma omp single
    merge_sort(keys, spare, count);
    memory_discard(spare);
}
