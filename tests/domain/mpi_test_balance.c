#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "domain/balance.h"

enum { EACH = 400 * LEAF_SIZE };

/* The first rank's particles are a hundred times as costly as the others'. */
static int64_t fullest_rank(int64_t most_particles)
{
    Particles particles = {0};
    Columns columns = {0};
    columns_add_core(&columns, false);
    particles_allocate(&particles, &columns, EACH);
    for (size_t i = 0; i < EACH; i++) {
        particles.step_end[i] = 1;
        particles.work[i] = comm_rank(MPI_COMM_WORLD) == 0 ? 10000 : 100;
    }
    Domain domain = domain_create(MPI_COMM_WORLD, 1 << 20, &columns, EACH);
    domain_adopt(&domain, &particles, domain_equal_segments(&domain));
    Balance balance = balance_plan(&domain, &particles, 100, most_particles);
    if (balance.segments.count > 0)
        domain_adopt(&domain, &particles, balance.segments);
    int64_t fullest = (int64_t)comm_max(MPI_COMM_WORLD, (double)particles.count);
    domain_free(&domain);
    particles_free(&particles, &columns);
    LIST_FREE(&columns.list);
    return fullest;
}

static void no_rank_gets_more_than_it_can_hold(void **state)
{
    (void)state;
    if (comm_size(MPI_COMM_WORLD) > 1)
        assert_true(fullest_rank(INT32_MAX) > 2 * EACH);
    for (int64_t most = EACH; most < 2 * EACH; most += EACH / 7)
        assert_true(fullest_rank(most) <= most);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_rank_gets_more_than_it_can_hold)};
    MPI_Init(&argc, &argv);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    MPI_Finalize();
    return failures;
}
