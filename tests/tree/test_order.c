#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/memory.h"
#include "base/random.h"
#include "tree/hilbert.h"
#include "tree/order.h"

static int compare_keys(const void *a, const void *b)
{
    return order_less(b, a) - order_less(a, b);
}

/* Walks a block of 16 cells to a side, each of 2^shift of the finest, that starts at `corner`. */
static void walk_block(int dimension, uint64_t turn, int shift, uint32_t corner)
{
    HilbertCurve curve = hilbert_curve(dimension, turn);
    size_t count = (size_t)1 << 4 * dimension;
    OrderKey *keys = NEW_ARRAY(OrderKey, count);
    for (uint32_t k = 0; k < count; k++) {
        uint32_t cell[3] = {0};
        for (int axis = 0; axis < dimension; axis++)
            cell[axis] = corner + ((k >> 4 * axis & 15) << shift);
        HilbertKey key = hilbert_key(&curve, cell);
        keys[k] = (OrderKey){{key.high, key.low, k}};
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t k = 1; k < count; k++) {
        int distance = 0;
        for (int bit = 0; bit < 12; bit += 4)
            distance +=
                abs((int)(keys[k].words[2] >> bit & 15) - (int)(keys[k - 1].words[2] >> bit & 15));
        assert_int_equal(distance, 1);
    }
    free(keys);
}

static void the_curve_steps_from_cell_to_adjacent_cell(void **state)
{
    (void)state;
    for (int dimension = 1; dimension <= 3; dimension++)
        for (uint64_t turn = 0; turn <= 24; turn++) {
            walk_block(dimension, turn, 28, 0);
            walk_block(dimension, turn, 12, 0xbeef0000);
            walk_block(dimension, turn, 0, 0x12345670);
        }
}

static void sorting_agrees_with_qsort(void **state)
{
    (void)state;
    const size_t counts[] = {0, 1, 17, 1000, 50001};
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        OrderKey *keys = NEW_ARRAY(OrderKey, counts[c]), *expected = NEW_ARRAY(OrderKey, counts[c]);
        for (size_t k = 0; k < counts[c]; k++) {
            Random stream = {c, k, 0};
            uint64_t cell = (uint64_t)(99 * random_uniform(&stream));
            uint64_t id = (uint64_t)(9 * random_uniform(&stream));
            keys[k] = expected[k] = (OrderKey){{cell, 0, id, ~k}};
        }
        order_sort(keys, counts[c]);
        qsort(expected, counts[c], sizeof *expected, compare_keys);
        assert_int_equal(memcmp(keys, expected, counts[c] * sizeof *keys), 0);
        free(keys);
        free(expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_curve_steps_from_cell_to_adjacent_cell),
        cmocka_unit_test(sorting_agrees_with_qsort),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
