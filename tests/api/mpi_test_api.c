#include "asphodel/asphodel.h"
#include "problem_fixture.h"

enum { COUNT = 64 };

static AsphodelParams *small_box(const char *assignment)
{
    const char *assignments[] = {"initial_conditions.problem=box",
                                 "initial_conditions.resolution=64", "kernel.dim=1", "time.end=0.5",
                                 assignment};
    AsphodelParams *params;
    assert_int_equal(asphodel_params_load(MPI_COMM_WORLD, NULL, &params, NULL), ASPHODEL_OK);
    for (size_t k = 0; k < COUNT_OF(assignments) && assignments[k]; k++)
        assert_int_equal(asphodel_params_set(params, assignments[k], NULL), ASPHODEL_OK);
    return params;
}

static AsphodelSimulation *create(MPI_Comm comm, const AsphodelParams *params)
{
    AsphodelSimulation *simulation;
    assert_int_equal(asphodel_create(comm, params, &simulation, NULL), ASPHODEL_OK);
    return simulation;
}

static void assert_refused(AsphodelStatus status, const AsphodelError *error, const char *words)
{
    assert_int_equal(status, ASPHODEL_BAD_INPUT);
    if (!strstr(error->message, words))
        fail_msg("'%s' lacks '%s'", error->message, words);
}

static void positions_by_id(MPI_Comm comm, const AsphodelSimulation *simulation, double x[COUNT])
{
    uint64_t ids[COUNT];
    double positions[COUNT][3];
    assert_int_equal(asphodel_read_ids(simulation, ASPHODEL_GAS, ids, COUNT, NULL), ASPHODEL_OK);
    assert_int_equal(
        asphodel_read(simulation, ASPHODEL_GAS, "Coordinates", *positions, (size_t)3 * COUNT, NULL),
        ASPHODEL_OK);
    memset(x, 0, COUNT * sizeof *x);
    for (size_t i = 0; i < asphodel_count(simulation, ASPHODEL_GAS); i++)
        x[ids[i] - 1] = positions[i][0];
    MPI_Allreduce(MPI_IN_PLACE, x, COUNT, MPI_DOUBLE, MPI_SUM, comm);
}

static void simulations_on_different_communicators_give_one_answer(void **state)
{
    (void)state;
    AsphodelParams *params = small_box(NULL);
    MPI_Comm part;
    MPI_Comm_split(MPI_COMM_WORLD, comm_rank(MPI_COMM_WORLD) == 0, 0, &part);
    AsphodelSimulation *all = create(MPI_COMM_WORLD, params), *some = create(part, params);
    asphodel_params_free(params);
    double before[COUNT], after[COUNT], other[COUNT];
    positions_by_id(MPI_COMM_WORLD, all, before);
    for (int k = 0; k <= 2; k++) {
        assert_int_equal(asphodel_advance(all, 0.03 * k, NULL), ASPHODEL_OK);
        assert_int_equal(asphodel_advance(some, 0.03 * k, NULL), ASPHODEL_OK);
        assert_true(asphodel_time(all) == 0.03 * k);
    }
    positions_by_id(MPI_COMM_WORLD, all, after);
    positions_by_id(part, some, other);
    assert_memory_equal(after, other, sizeof after);
    for (int i = 0; i < COUNT; i++) {
        assert_true(after[i] != before[i]);
        assert_near(after[i], (i + 0.5) / COUNT, 0.5 / COUNT);
    }
    MPI_Comm_free(&part);
    asphodel_free(some);
    asphodel_free(all);
}

static void bad_parameters_are_refused_and_change_nothing(void **state)
{
    (void)state;
    AsphodelError error;
    AsphodelParams *params;
    AsphodelSimulation *simulation;
    assert_refused(asphodel_params_load(MPI_COMM_WORLD, "absent.yml", &params, &error), &error,
                   "absent.yml");
    assert_null(params);
    params = small_box(NULL);
    assert_refused(asphodel_params_set(params, "time.edn=1", &error), &error, "time.end");
    assert_refused(asphodel_create(MPI_COMM_NULL, params, &simulation, &error), &error, "NULL");
    asphodel_free(create(MPI_COMM_WORLD, params));

    bool first = comm_rank(MPI_COMM_WORLD) == 0;
    asphodel_params_set(params, first ? "time.end=-1" : "time.end=1", &error);
    assert_string_equal(error.message, "");
    assert_refused(asphodel_create(MPI_COMM_WORLD, params, &simulation, &error), &error,
                   comm_size(MPI_COMM_WORLD) > 1 ? "differ between ranks" : "not after the start");
    assert_null(simulation);
    asphodel_params_free(params);
}

static void bad_requests_are_refused_and_change_nothing(void **state)
{
    (void)state;
    AsphodelParams *params = small_box(NULL);
    AsphodelSimulation *sim = create(MPI_COMM_WORLD, params);
    AsphodelError error;
    const double times[] = {-1, 0.6, NAN};
    for (size_t k = 0; k < COUNT_OF(times); k++)
        assert_refused(asphodel_advance(sim, times[k], &error), &error, "cannot advance");
    if (comm_size(MPI_COMM_WORLD) > 1)
        assert_refused(asphodel_advance(sim, 0.1 * comm_rank(MPI_COMM_WORLD), &error), &error,
                       "different times");
    double values[COUNT];
    size_t count = asphodel_count(sim, ASPHODEL_GAS);
    assert_refused(asphodel_read(sim, 0, "Rho", values, COUNT, &error), &error, "Density");
    assert_refused(asphodel_read(sim, 1, "Density", values, COUNT, &error), &error, "no field");
    assert_refused(asphodel_read(sim, 6, "Masses", values, COUNT, &error), &error, "type 6");
    assert_refused(asphodel_read(sim, 0, "Velocities", values, count, &error), &error, "room");
    assert_refused(asphodel_read_ids(sim, 0, NULL, 0, &error), &error, "room");
    assert_int_equal(asphodel_read(sim, 1, "Masses", NULL, 0, &error), ASPHODEL_OK);
    assert_refused(asphodel_write(sim, ".", &error), &error, "exists");
    assert_int_equal(asphodel_advance(sim, 0.01, &error), ASPHODEL_OK);
    asphodel_free(sim);
    asphodel_params_free(params);
}

static void a_failed_simulation_can_be_read_but_not_advanced(void **state)
{
    (void)state;
    AsphodelParams *params = small_box("time.fixed_step=0.005");
    asphodel_params_set(params, "gravity.external={type: uniform, acceleration: 100}", NULL);
    asphodel_params_set(params, "time.end=100", NULL);
    AsphodelSimulation *simulation = create(MPI_COMM_WORLD, params);
    AsphodelError error;
    assert_int_equal(asphodel_advance(simulation, 100, &error), ASPHODEL_FAILED);
    double time = asphodel_time(simulation), x[COUNT];
    assert_int_equal(asphodel_advance(simulation, 100, &error), ASPHODEL_FAILED);
    assert_non_null(strstr(error.message, "particle"));
    assert_true(time < 100 && asphodel_time(simulation) == time);
    positions_by_id(MPI_COMM_WORLD, simulation, x);
    asphodel_free(simulation);
    asphodel_params_free(params);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simulations_on_different_communicators_give_one_answer),
        cmocka_unit_test(bad_parameters_are_refused_and_change_nothing),
        cmocka_unit_test(bad_requests_are_refused_and_change_nothing),
        cmocka_unit_test(a_failed_simulation_can_be_read_but_not_advanced),
    };
    RUN_WITH_MPI(tests);
}
