#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/comm.h"
#include "base/memory.h"
#include "io/read/duplicate_ids.h"
#include "run_with_mpi.h"

static void assert_matches_all_pairs(const uint64_t *ids, int64_t total)
{
    Duplicates expected = {0, UINT64_MAX};
    for (int64_t i = 0; i < total; i++) {
        bool repeats = false;
        for (int64_t j = 0; j < i; j++)
            repeats = repeats || ids[j] == ids[i];
        expected.count += repeats;
        if (repeats)
            expected.smallest = MIN(expected.smallest, ids[i]);
    }
    Span share = comm_share(MPI_COMM_WORLD, total);
    Duplicates found = duplicate_ids_find(MPI_COMM_WORLD, ids + share.first, (size_t)share.count);
    assert_int_equal(found.count, expected.count);
    assert_int_equal(found.smallest, expected.smallest);
}

static void duplicates_are_those_of_an_all_pairs_search(void **state)
{
    (void)state;
    enum { TOTAL = 1000 };
    static const uint64_t distinct_values[] = {1, 7, 900, 100000, UINT64_MAX};
    uint64_t ids[TOTAL];
    uint64_t random = 1;
    for (size_t k = 0; k < COUNT_OF(distinct_values); k++) {
        for (int i = 0; i < TOTAL; i++) {
            random = random * 6364136223846793005U + 1442695040888963407U;
            ids[i] = UINT64_MAX - (random >> 8) % distinct_values[k] * 3;
        }
        assert_matches_all_pairs(ids, TOTAL);
        assert_matches_all_pairs(ids, 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(duplicates_are_those_of_an_all_pairs_search)};
    RUN_WITH_MPI(tests);
}
