#include "tree/order.h"

#include <math.h>
#include <string.h>

#include "base/geometry.h"
#include "base/memory.h"

OrderRule order_rule(const Box *box, uint64_t turn)
{
    OrderRule rule = {.curve = hilbert_curve(box->dimension, turn)};
    for (int axis = 0; axis < 3; axis++) {
        rule.share_of_cube[axis] = box->range[axis] / longest_side(box->range);
        rule.resolution[axis] = box_resolution(box, axis);
    }
    return rule;
}

OrderKey *order_keys(const State *state, uint64_t turn)
{
    const OrderRule rule = order_rule(&state->box, turn);
    OrderKey *keys = NEW_ARRAY(OrderKey, state->particles.count);
#pragma omp parallel for
    for (size_t i = 0; i < state->particles.count; i++)
        keys[i] = order_key_of(state, &rule, i);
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

static void merge_sort(OrderKey *keys, OrderKey *spare, size_t count)
{
    enum { SHORT = 16, WORTH_A_TASK = 1 << 13 };
    if (count <= SHORT) {
        order_sort_few(keys, count);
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
