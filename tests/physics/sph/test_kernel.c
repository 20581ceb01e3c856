#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "base/memory.h"
#include "params/formula.h"
#include "physics/sph/kernel_properties.h"

enum { KERNELS = 3 * (KERNEL_SPIKY + 1), SAMPLES = 40 };

static Kernel kernel_number(int k)
{
    return kernel_of_family((KernelFamily)(k / 3), k % 3 + 1, NAN);
}

static void assert_near(double found, double expected, double tolerance)
{
    if (!(fabs(found - expected) <= tolerance))
        fail_msg("%.9g is not within %.3g of %.9g", found, tolerance, expected);
}

static void every_kernel_integrates_to_one_less_its_lost_mass(void **state)
{
    (void)state;
    for (int k = 0; k < KERNELS; k++) {
        Kernel kernel = kernel_number(k);
        assert_near(kernel_integral(&kernel), 1 - kernel_lost_mass(&kernel), 1e-6);
        assert_true((kernel_lost_mass(&kernel) > 1e-5) == (kernel.family == KERNEL_GAUSSIAN));
    }
}

static void every_gradient_equals_finite_differences(void **state)
{
    (void)state;
    for (int k = 0; k < KERNELS; k++) {
        Kernel kernel = kernel_number(k);
        double step = kernel.kappa / 1024, scale = kernel_at(&kernel, 0).value / kernel.kappa;
        for (int s = 0; s < SAMPLES; s++) {
            double q = (s + 0.5) / SAMPLES * kernel.kappa;
            double rise = kernel_at(&kernel, q + step).value - kernel_at(&kernel, q - step).value;
            assert_near(kernel_at(&kernel, q).slope, rise / (2 * step), 5e-4 * scale);
        }
    }
}

static void nothing_reaches_beyond_the_support(void **state)
{
    (void)state;
    for (int k = 0; k < KERNELS; k++) {
        Kernel kernel = kernel_number(k);
        assert_true(kernel_at(&kernel, 0.99 * kernel.kappa).value > 0);
        for (int s = 0; s < SAMPLES; s++) {
            KernelPoint point = kernel_at(&kernel, (1.0001 + s * s) * kernel.kappa);
            assert_true(point.value == 0 && point.slope == 0);
        }
    }
}

static void the_printed_formulas_are_the_kernels(void **state)
{
    (void)state;
    for (int k = 0; k < KERNELS; k++) {
        Kernel kernel = kernel_number(k);
        for (int s = 0; s < SAMPLES; s++) {
            double q = (double)s / SAMPLES, w;
            assert_true(formula_evaluate(kernel_formula(&kernel), q, &w));
            assert_near(kernel_sigma(&kernel) * w, kernel_at(&kernel, q).value, 2e-6);
        }
    }
}

static void sigmas_are_those_of_the_literature(void **state)
{
    (void)state;
    const double sigmas[][3] = {
        [KERNEL_CUBIC_SPLINE] = {2.0 / 3, 10 / (7 * M_PI), 1 / M_PI},
        [KERNEL_QUINTIC_SPLINE] = {1.0 / 120, 7 / (478 * M_PI), 1 / (120 * M_PI)},
        [KERNEL_WENDLAND_C2] = {5.0 / 8, 7 / (4 * M_PI), 21 / (16 * M_PI)}};
    for (int k = 0; k < 3 * (int)COUNT_OF(sigmas); k++) {
        Kernel kernel = kernel_number(k);
        assert_near(kernel_sigma(&kernel) / sigmas[k / 3][k % 3], 1, 1e-6);
    }
}

static void the_cut_gaussian_has_its_tabulated_properties(void **state)
{
    (void)state;
    const struct {
        double cut, lost_mass, jump_percent, jump_digit, neighbors;
    } rows[] = {{2.0, 4.601e-2, 8.54, 1e-2, 57.9},
                {2.5, 5.853e-3, 1.13, 1e-2, 113.1},
                {3.0, 4.399e-4, 0.0863, 1e-4, 195.4},
                {3.2, 1.350e-4, 0.0266, 1e-4, 237.2},
                {4.0, 5.234e-7, 0.0001, 1e-4, 463.2}};
    for (size_t r = 0; r < COUNT_OF(rows); r++) {
        Kernel kernel = kernel_of_family(KERNEL_GAUSSIAN, 3, rows[r].cut);
        assert_near(kernel_lost_mass(&kernel) / rows[r].lost_mass, 1, 4e-4);
        assert_near(kernel_integral(&kernel), 1 - rows[r].lost_mass, 5e-6);
        assert_near(100 * kernel_slope_jump(&kernel), rows[r].jump_percent, rows[r].jump_digit / 2);
        assert_near(kernel_default_neighbors(&kernel), rows[r].neighbors, 0.05);
        double jump =
            kernel_at(&kernel, rows[r].cut - 1e-5).slope / kernel_at(&kernel, M_SQRT1_2).slope;
        assert_near(jump / kernel_slope_jump(&kernel), 1, 1e-3);
    }
}

static void formulas_are_read_as_people_write_them(void **state)
{
    (void)state;
    const struct {
        const char *text;
        double at_three;
    } good[] = {{"-q^2", -9},       {"2q**2", 18},     {"w(q) = 1 − q²", -8},
                {"2^q^2", 512},     {"12/q/2", 2},     {"(1+q) (q-1)^-1", 2},
                {"2exp(0) * q", 6}, {"1 - q - 1", -3}, {"q, if q <= 1", 3}};
    double value;
    for (size_t k = 0; k < COUNT_OF(good); k++) {
        assert_true(formula_evaluate(good[k].text, 3, &value));
        assert_near(value, good[k].at_three, 1e-12);
    }
    char deep[1000] = {0};
    memset(deep, '(', sizeof deep - 1);
    const char *bad[] = {"", "(q", "q)", "q +", "exp", "exp 2", "sinc(q)", "r^2", "q 2", deep};
    for (size_t k = 0; k < COUNT_OF(bad); k++)
        assert_false(formula_evaluate(bad[k], 3, &value));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_integrates_to_one_less_its_lost_mass),
        cmocka_unit_test(every_gradient_equals_finite_differences),
        cmocka_unit_test(nothing_reaches_beyond_the_support),
        cmocka_unit_test(the_printed_formulas_are_the_kernels),
        cmocka_unit_test(sigmas_are_those_of_the_literature),
        cmocka_unit_test(the_cut_gaussian_has_its_tabulated_properties),
        cmocka_unit_test(formulas_are_read_as_people_write_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
