#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/comm.h"
#include "base/median.h"
#include "base/random.h"
#include "run_with_mpi.h"

enum { MOST = 200 };

/* Of either sign and many sizes, and often equal. */
static double draw(Random *stream)
{
    double whole = rint(8 * random_uniform(stream) - 4);
    return ldexp(whole, (int)(random_bits(stream) % 5) * 100 - 200);
}

static void the_median_has_half_of_the_values_on_either_side(void **state)
{
    (void)state;
    for (int count = 1; count <= MOST; count += 13) {
        double values[MOST];
        Random stream = {.id = (uint64_t)count};
        for (int i = 0; i < count; i++)
            values[i] = draw(&stream);
        Span share = comm_share(MPI_COMM_WORLD, count);
        double median = median_of_all(MPI_COMM_WORLD, values + share.first, (size_t)share.count);
        int below = 0, not_above = 0;
        for (int i = 0; i < count; i++) {
            below += values[i] < median;
            not_above += values[i] <= median;
        }
        assert_true(below <= (count - 1) / 2 && (count - 1) / 2 < not_above);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_median_has_half_of_the_values_on_either_side)};
    RUN_WITH_MPI(tests);
}
