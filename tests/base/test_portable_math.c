#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/portable_math.h"
#include "base/random.h"

enum { SAMPLES = 50000 };

static double between(Random *stream, double low, double high)
{
    return low + (high - low) * random_uniform(stream);
}

static void assert_ulps(double value, long double exact, double allowed)
{
    long double ulps = fabsl(value - exact) / ldexpl(DBL_EPSILON, ilogbl(exact));
    if (!(ulps <= allowed))
        fail_msg("%.17g is %Lg units in the last place from %.20Lg", value, ulps, exact);
}

static void exp_log_and_roots_match_long_double(void **state)
{
    (void)state;
    Random stream = {0};
    for (int i = 0; i < SAMPLES; i++) {
        double x = between(&stream, -700, 700) / (i % 2 ? 1 : 1000), y = exp(x);
        assert_ulps(portable_exp(x), expl(x), 1.5);
        assert_ulps(portable_log(y), logl(y), 1);
        assert_ulps(portable_cbrt(-y), cbrtl(-y), 1);
        double exponent = between(&stream, -1, 1) * (i % 2 ? 1 : 100);
        assert_ulps(portable_pow(y, exponent), powl(y, exponent), 2);
    }
}

static void sine_and_cosine_match_long_double(void **state)
{
    (void)state;
    Random stream = {0};
    for (int i = 0; i < SAMPLES; i++) {
        /* The reference is taken in the first quadrant, where its own angle is exact enough. */
        double turns = ldexp(rint(between(&stream, 1, 0x1p38 - 1)), -40), whole = i % 200 - 100;
        long double sine = sinl(2 * M_PIl * turns);
        assert_ulps(portable_sin_turns(whole + turns), sine, 2.5);
        assert_ulps(portable_sin_turns(whole + 0.5 - turns), sine, 2.5);
        assert_ulps(portable_cos_turns(whole + 0.25 + turns), -sine, 2.5);
        assert_ulps(portable_cos_turns(whole + 0.75 + turns), sine, 2.5);
    }
}

static void erfc_matches_long_double(void **state)
{
    (void)state;
    Random stream = {0};
    for (int i = 0; i < SAMPLES; i++) {
        double x = i % 2 ? between(&stream, -6, 26) : between(&stream, -1, 1);
        assert_ulps(portable_erfc(x), erfcl(x), 6);
    }
}

static void special_values_follow_the_c_library(void **state)
{
    (void)state;
    assert_true(portable_exp(0) == 1 && portable_exp(-INFINITY) == 0 && isinf(portable_exp(710)));
    assert_true(portable_exp(-745) == DBL_TRUE_MIN);
    assert_true(portable_log(1) == 0 && portable_log(0) == -INFINITY && isnan(portable_log(-1)));
    assert_ulps(portable_log(DBL_TRUE_MIN), logl(DBL_TRUE_MIN), 1);
    assert_true(portable_pow(0, 2) == 0 && portable_pow(0, 0) == 1 && isinf(portable_pow(0, -1)));
    assert_true(isinf(portable_pow(INFINITY, 0.5)) && portable_pow(0.5, INFINITY) == 0);
    assert_true(portable_sin_turns(0.5) == 0 && portable_cos_turns(1e300) == 1);
    assert_true(portable_erfc(INFINITY) == 0 && portable_erfc(-INFINITY) == 2);
    assert_true(isnan(portable_exp(NAN)) && isnan(portable_pow(NAN, 2)));
    assert_true(isnan(portable_erfc(NAN)) && isnan(portable_sin_turns(INFINITY)));
    for (int n = 0; n < 2000; n++)
        assert_true(portable_cbrt((double)n * n * n) == n);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exp_log_and_roots_match_long_double),
        cmocka_unit_test(sine_and_cosine_match_long_double),
        cmocka_unit_test(erfc_matches_long_double),
        cmocka_unit_test(special_values_follow_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
