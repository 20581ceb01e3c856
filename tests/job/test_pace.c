#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "job/pace.h"

/* After a job of 1000 s with steps of 10 ms, toward an end at time 1. */
static Forecast forecast_of(double (*time_at)(double age))
{
    Pace pace = pace_begin(time_at(0));
    for (int step = 1; step <= 100000; step++)
        pace_note(&pace, (PaceMark){step / 100.0, time_at(step / 100.0)});
    return pace_forecast(&pace, 1);
}

static double steady(double age)
{
    return age / 4000;
}

static double stalled(double age)
{
    return age < 10 ? 0.099 * age : 0.99 + 1e-9 * (age - 10);
}

static double collapsing(double age)
{
    return 0.9 * (1 - exp(-age / 100));
}

static double slow_to_start(double age)
{
    return age < 400 ? age * 1e-9 : (age - 400) / 1200;
}

static void a_steady_run_is_foreseen_exactly(void **state)
{
    (void)state;
    assert_true(fabs(forecast_of(steady).seconds - 3000) < 1e-6);
    assert_false(forecast_of(steady).is_slowing);
}

static void a_quick_start_does_not_hide_a_stall(void **state)
{
    (void)state;
    assert_true(fabs(forecast_of(stalled).seconds / 1e7 - 1) < 1e-3);
}

static void a_collapse_is_called_slowing(void **state)
{
    (void)state;
    assert_true(forecast_of(collapsing).is_slowing);
    assert_true(forecast_of(collapsing).seconds > 1e5);
}

static void a_slow_start_is_forgotten(void **state)
{
    (void)state;
    assert_true(fabs(forecast_of(slow_to_start).seconds - 600) < 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_steady_run_is_foreseen_exactly),
                                       cmocka_unit_test(a_quick_start_does_not_hide_a_stall),
                                       cmocka_unit_test(a_collapse_is_called_slowing),
                                       cmocka_unit_test(a_slow_start_is_forgotten)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
