/* The stand-ins that a card gets, against the C library. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "backend/gpu/exact_math.h"
#include "base/random.h"

enum { TRIALS = 200000 };

static void assert_same_double(double ours, double theirs)
{
    if (!(isnan(ours) && isnan(theirs)))
        assert_memory_equal(&ours, &theirs, sizeof ours);
}

/* Any bits, a subnormal number, a small whole one, or one of the special values. */
static double any_double(Random *random)
{
    static const double special[] = {0, -0.0, INFINITY, -INFINITY, NAN, 0x1p-1074, 0x1p-1022};
    const uint64_t bits = random_bits(random), kind = random_bits(random) % 8;
    if (kind == 0)
        return special[bits % COUNT_OF(special)];
    if (kind < 3)
        return (double)(bits % 41) - 20;
    return (DoubleBits){.bits = kind == 3 ? bits >> 12 : bits}.value;
}

static void frexp_splits_alike(void **state)
{
    (void)state;
    Random random = {1, 0, 0};
    for (int trial = 0; trial < TRIALS; trial++) {
        const double x = any_double(&random);
        int ours, theirs;
        assert_same_double(exact_frexp(x, &ours), frexp(x, &theirs));
        assert_true(!isfinite(x) || ours == theirs);
    }
}

static void ldexp_rounds_alike(void **state)
{
    (void)state;
    Random random = {2, 0, 0};
    for (int trial = 0; trial < TRIALS; trial++) {
        const double x = any_double(&random);
        const int exponent = (int)(random_bits(&random) % 4601) - 2300;
        assert_same_double(exact_ldexp(x, exponent), ldexp(x, exponent));
    }
}

static void remainder_is_exact_and_breaks_ties_alike(void **state)
{
    (void)state;
    Random random = {3, 0, 0};
    for (int trial = 0; trial < TRIALS / 20; trial++) {
        const double x = any_double(&random), divisor = fabs(any_double(&random));
        if (!(divisor > 0 && isfinite(divisor)))
            continue;
        /* IEEE 754 gives a zero the sign of x. For the tiniest divisors, glibc does not. */
        const double expected = remainder(x, divisor);
        assert_same_double(exact_remainder(x, divisor), expected == 0 ? copysign(0, x) : expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frexp_splits_alike),
        cmocka_unit_test(ldexp_rounds_alike),
        cmocka_unit_test(remainder_is_exact_and_breaks_ties_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
