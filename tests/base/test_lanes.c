/* The generic vectors have to round as the processors that fuse a multiplication and a sum do. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define LANES_HEADER "base/lanes_portable.h"
#include "base/lanes.h"
#include "base/random.h"

enum { SAMPLES = 100000 };

/* Returns whether a sum in double precision would have been wrong. */
static bool check_fma(float a, float b, float c, int lane)
{
    Lanes first = lanes_all(1), second = first, third = first;
    first[lane] = a;
    second[lane] = b;
    third[lane] = c;
    const float found = lanes_fma(first, second, third)[lane], expected = fmaf(a, b, c);
    assert_memory_equal(&found, &expected, sizeof found);
    return (float)((double)a * b + c) != expected;
}

static void fma_is_rounded_once_at_any_size(void **state)
{
    (void)state;
    for (uint64_t id = 0; id < SAMPLES; id++) {
        Random random = {3, id, 0};
        int size = (int)(id % 140) - 76, apart = (int)(id % 61) - 30;
        check_fma(ldexpf((float)random_normal(&random), size),
                  ldexpf((float)random_normal(&random), size),
                  ldexpf((float)random_normal(&random), MIN(2 * size + apart, 120)),
                  (int)(id % LANES));
    }
}

/* The product is just under half of the last bit of c, by less than a double can hold. */
static void fma_is_rounded_once_beside_a_tie(void **state)
{
    (void)state;
    const float above = 1 + 0x1p-23F, below = 1 - 0x1p-23F;
    for (int lane = 0; lane < LANES; lane++) {
        assert_true(check_fma(above, 0x1p-24F * below, above, lane));
        assert_true(check_fma(0x1p-75F * above, 0x1p-75F * below, 0x1p-127F + 0x1p-149F, lane));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fma_is_rounded_once_at_any_size),
        cmocka_unit_test(fma_is_rounded_once_beside_a_tie),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
