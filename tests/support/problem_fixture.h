/* A built-in problem, set up from assignments as on the command line. */
#ifndef ASPHODEL_TESTS_PROBLEM_FIXTURE_H
#define ASPHODEL_TESTS_PROBLEM_FIXTURE_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "base/memory.h"
#include "problems/definition.h"
#include "run_with_mpi.h"

#define assert_near(value, expected, tolerance)                                                    \
    do {                                                                                           \
        double measured = (value);                                                                 \
        if (!(fabs(measured - (expected)) <= (tolerance)))                                         \
            fail_msg("%s is %.12g, not %.12g", #value, measured, (double)(expected));              \
    } while (0)

typedef struct {
    Params params;
    Error error;
    const Problem *problem; /* NULL if it was refused */
    ParticleSet set;
} Fixture;

/* `settings` is a list of assignments, separated by spaces. */
static inline Fixture fixture_open(MPI_Comm comm, const char *name, int dimension, int resolution,
                                   const char *settings)
{
    Fixture fixture = {0};
    params_init(&fixture.params);
    char *text = memory_format(
        "initial_conditions.problem=%s kernel.dim=%d initial_conditions.resolution=%d %s", name,
        dimension, resolution, settings);
    for (char *word = strtok(text, " "); word; word = strtok(NULL, " "))
        assert_true(params_override(&fixture.params, word, &fixture.error));
    free(text);
    fixture.problem = problem_select(&fixture.params, &fixture.error);
    if (fixture.problem)
        problem_generate(comm, fixture.problem, &fixture.params, &fixture.set);
    return fixture;
}

static inline void fixture_close(Fixture *fixture)
{
    particle_set_free(&fixture->set);
    params_free(&fixture->params);
}

#endif
