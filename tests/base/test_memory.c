#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "base/memory.h"

static void clearing_zeroes_its_bytes_and_no_others(void **state)
{
    (void)state;
    enum { SIZE = 300000 };
    const size_t edges[] = {0, 1, 100, 4032, 4096, 8191, 140000, SIZE};
    char *block = memory_allocate(SIZE, 1), *expected = memory_allocate(SIZE, 1);
    for (size_t low = 0; low < COUNT_OF(edges); low++)
        for (size_t high = low; high < COUNT_OF(edges); high++) {
            memset(block, 7, SIZE);
            memset(expected, 7, SIZE);
            memory_clear(block + edges[low], edges[high] - edges[low]);
            memset(expected + edges[low], 0, edges[high] - edges[low]);
            assert_int_equal(memcmp(block, expected, SIZE), 0);
        }
    free(block);
    free(expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(clearing_zeroes_its_bytes_and_no_others)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
