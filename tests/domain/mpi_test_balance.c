#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "domain/balance.h"
#include "run_with_mpi.h"

enum { EACH = 400 * LEAF_SIZE };

typedef struct {
    Particles particles;
    Columns columns;
    Domain domain;
} Run;

/* The first rank's particles have that `work` and `step`, and the others' 100 and 64. */
static void run_open(Run *run, float work, int64_t step)
{
    *run = (Run){0};
    bool is_first = comm_rank(MPI_COMM_WORLD) == 0;
    columns_add_core(&run->columns, false);
    particles_allocate(&run->particles, &run->columns, EACH);
    for (size_t i = 0; i < EACH; i++) {
        run->particles.step_end[i] = is_first ? step : 64;
        run->particles.work[i] = is_first ? work : 100;
    }
    run->domain = domain_create(MPI_COMM_WORLD, 1 << 20, &run->columns, EACH);
    domain_adopt(&run->domain, &run->particles, domain_equal_segments(&run->domain));
}

/* Returns the expected imbalance. */
static double run_balance(Run *run, double memory_imbalance, int64_t most_particles)
{
    Balance balance = balance_plan(&run->domain, &run->particles, memory_imbalance, most_particles);
    if (balance.segments.count > 0)
        domain_adopt(&run->domain, &run->particles, balance.segments);
    return balance.imbalance;
}

static void run_close(Run *run)
{
    domain_free(&run->domain);
    particles_free(&run->particles, &run->columns);
    LIST_FREE(&run->columns.list);
}

static int64_t fullest_rank(int64_t most_particles)
{
    Run run;
    run_open(&run, 10000, 64);
    run_balance(&run, 100, most_particles);
    int64_t fullest = (int64_t)comm_max(MPI_COMM_WORLD, (double)run.particles.count);
    run_close(&run);
    return fullest;
}

/* Takes the steps one by one, and adds up the updates of the busiest rank and of all. */
static void short_steps_in_one_place_are_shared_out_as_expected(void **state)
{
    (void)state;
    Run run;
    run_open(&run, 100, 1);
    double expected = run_balance(&run, 2, INT32_MAX), busiest = 0, all = 0;
    for (int64_t tick = 1; tick <= 64; tick++) {
        int64_t active = 0;
        for (size_t i = 0; i < run.particles.count; i++)
            active += tick % run.particles.step_end[i] == 0;
        busiest += comm_max(MPI_COMM_WORLD, (double)active);
        all += (double)comm_sum(MPI_COMM_WORLD, active);
    }
    run_close(&run);
    double imbalance = busiest * comm_size(MPI_COMM_WORLD) / all;
    assert_true(fabs(imbalance - expected) < 1e-6);
    assert_true(imbalance < 1.2);
}

static void no_rank_gets_more_than_it_can_hold(void **state)
{
    (void)state;
    if (comm_size(MPI_COMM_WORLD) > 1)
        assert_true(fullest_rank(INT32_MAX) > 2 * EACH);
    for (int64_t most = EACH; most < 2 * EACH; most += EACH / 7)
        assert_true(fullest_rank(most) <= most);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_rank_gets_more_than_it_can_hold),
        cmocka_unit_test(short_steps_in_one_place_are_shared_out_as_expected)};
    RUN_WITH_MPI(tests);
}
