#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <gsl/gsl_cdf.h>

#include "base/random.h"

enum { SAMPLES = 100000, BINS = 10 };

/* Two numbers, each uniform in (0, 1) and independent of the other. */
typedef void PairDraw(uint64_t sample, double pair[2]);

static void assert_fills_the_square(PairDraw *draw)
{
    int counts[BINS * BINS] = {0};
    for (uint64_t i = 0; i < SAMPLES; i++) {
        double pair[2];
        draw(i, pair);
        counts[(int)(pair[0] * BINS) * BINS + (int)(pair[1] * BINS)]++;
    }
    double expected = (double)SAMPLES / (BINS * BINS), chi_squared = 0;
    for (int k = 0; k < BINS * BINS; k++)
        chi_squared += pow(counts[k] - expected, 2) / expected;
    assert_true(fabs(gsl_cdf_chisq_P(chi_squared, BINS * BINS - 1) - 0.5) < 0.4999);
}

static void next_seed(uint64_t sample, double pair[2])
{
    for (uint64_t k = 0; k < 2; k++)
        pair[k] = random_uniform(&(Random){.seed = k, .id = sample});
}

static void next_id(uint64_t sample, double pair[2])
{
    for (uint64_t k = 0; k < 2; k++)
        pair[k] = random_uniform(&(Random){.id = k, .counter = sample});
}

static void two_normals(uint64_t sample, double pair[2])
{
    Random stream = {.id = sample};
    for (int k = 0; k < 2; k++)
        pair[k] = gsl_cdf_ugaussian_P(random_normal(&stream));
}

static void height_and_azimuth(uint64_t sample, double pair[2])
{
    double v[3];
    random_direction(&(Random){.id = sample}, 2, v);
    assert_true(fabs(hypot(hypot(v[0], v[1]), v[2]) - 2) < 1e-14);
    pair[0] = 0.5 + v[0] / 4;
    pair[1] = 0.5 + atan2(v[1], v[2]) / (2 * M_PI);
}

static void neighboring_streams_are_independent(void **state)
{
    (void)state;
    assert_fills_the_square(next_seed);
    assert_fills_the_square(next_id);
}

static void normals_and_directions_have_their_distributions(void **state)
{
    (void)state;
    assert_fills_the_square(two_normals);
    assert_fills_the_square(height_and_azimuth);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighboring_streams_are_independent),
        cmocka_unit_test(normals_and_directions_have_their_distributions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
