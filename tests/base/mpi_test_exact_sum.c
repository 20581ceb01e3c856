#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/comm.h"
#include "base/exact_sum.h"
#include "base/memory.h"
#include "base/random.h"
#include "run_with_mpi.h"

enum { TERMS = 20000 };

static double sum_of(const double *terms, size_t count)
{
    ExactSum sum = {0};
    for (size_t i = 0; i < count; i++)
        exact_sum_add(&sum, terms[i]);
    return exact_sum_value(&sum);
}
#define SUM(...) sum_of((double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

/* Whole numbers of either sign and up to 100 bits, which 128-bit integers add exactly. */
static double whole_number(int64_t index)
{
    Random stream = {.id = (uint64_t)index};
    double mantissa = rint(0x1p53 * (2 * random_uniform(&stream) - 1));
    return ldexp(mantissa, (int)(random_bits(&stream) % 48));
}

static void any_partition_gives_the_rounded_integer_sum(void **state)
{
    (void)state;
    __int128 total = 0;
    for (int64_t i = 0; i < TERMS; i++)
        total += (__int128)whole_number(i);
    Span share = comm_share(MPI_COMM_WORLD, TERMS);
    for (int scale = -1074; scale < 900; scale += 47) {
        ExactSum halves[2] = {0};
        for (int64_t i = share.first; i < share.first + share.count; i++)
            exact_sum_add(&halves[i % 2], ldexp(whole_number(i), scale));
        exact_sum_reduce(MPI_COMM_WORLD, halves, 2);
        exact_sum_merge(&halves[0], &halves[1]);
        assert_true(exact_sum_value(&halves[0]) == ldexp((double)total, scale));
    }
}

static void rounds_once_and_to_even(void **state)
{
    (void)state;
    assert_true(SUM(1, 0x1p-53) == 1);
    assert_true(SUM(1, 0x1p-53, DBL_TRUE_MIN) == 1 + DBL_EPSILON);
    assert_true(SUM(-1 - DBL_EPSILON, -0x1p-53) == -1 - 2 * DBL_EPSILON);
    assert_true(SUM(DBL_MAX, DBL_MAX, -DBL_TRUE_MIN, -DBL_MAX, -DBL_MAX) == -DBL_TRUE_MIN);
    assert_true(SUM(-DBL_MAX, -DBL_MAX) == -INFINITY);
    assert_true(SUM(0.1, -0.1) == 0);
}

static void the_largest_digits_do_not_overflow(void **state)
{
    (void)state;
    for (int shift = 0; shift < 32; shift++) {
        double term = ldexp(0x1p53 - 1, shift);
        ExactSum sum = {0};
        for (int i = 0; i < TERMS; i++)
            exact_sum_add(&sum, term);
        assert_true(exact_sum_value(&sum) == TERMS * term);
    }
}

static void one_bad_term_spoils_the_sum_on_every_rank(void **state)
{
    (void)state;
    ExactSum sum = {0};
    exact_sum_add(&sum, comm_rank(MPI_COMM_WORLD) == 0 ? INFINITY : 1);
    exact_sum_reduce(MPI_COMM_WORLD, &sum, 1);
    assert_true(isnan(exact_sum_value(&sum)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_partition_gives_the_rounded_integer_sum),
        cmocka_unit_test(rounds_once_and_to_even),
        cmocka_unit_test(the_largest_digits_do_not_overflow),
        cmocka_unit_test(one_bad_term_spoils_the_sum_on_every_rank),
    };
    RUN_WITH_MPI(tests);
}
