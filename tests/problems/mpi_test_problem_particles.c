#include <omp.h>

#include "physics/modules.h"
#include "physics/sinks/settings.h"
#include "physics/sph/settings.h"
#include "problem_fixture.h"

#define ADDRESS(name) &problem_##name,
static const Problem *const problems[] = {PROBLEMS(ADDRESS)};

/* Of every problem but `regions`, which is empty until a user fills it. */
static void for_each_form(void (*check)(const char *name, int dimension, int resolution))
{
    static const int resolutions[] = {1, 11, 16};
    for (size_t p = 0; p < COUNT_OF(problems); p++)
        for (int dimension = 1; dimension <= 3; dimension++)
            for (size_t r = 0; r < COUNT_OF(resolutions); r++)
                if (problems[p]->resolution[dimension - 1] && problems[p] != &problem_regions)
                    check(problems[p]->name, dimension, resolutions[r]);
}

#define assert_same_part(member)                                                                   \
    assert_memory_equal(part.set.member, whole.set.member + first,                                 \
                        part.set.count * sizeof *part.set.member)

static void check_shares(const char *name, int dimension, int resolution)
{
    omp_set_num_threads(resolution == 11 && dimension == 3 ? 2 : 1);
    Fixture part = fixture_open(MPI_COMM_WORLD, name, dimension, resolution, "");
    omp_set_num_threads(1);
    Fixture whole = fixture_open(MPI_COMM_SELF, name, dimension, resolution, "");
    int64_t first = comm_sum_before(MPI_COMM_WORLD, (int64_t)part.set.count);
    assert_int_equal(comm_sum(MPI_COMM_WORLD, (int64_t)part.set.count), whole.set.count);
    assert_same_part(position);
    assert_same_part(velocity);
    assert_same_part(mass);
    assert_same_part(internal_energy);
    assert_same_part(id);
    assert_same_part(type);
    if (whole.problem->is_magnetic)
        assert_memory_equal(particle_set_dataset(&part.set, "MagneticField"),
                            particle_set_dataset(&whole.set, "MagneticField") + 3 * first,
                            3 * part.set.count * sizeof(double));
    fixture_close(&part);
    fixture_close(&whole);
}

static void ranks_and_threads_do_not_change_the_particles(void **state)
{
    (void)state;
    for_each_form(check_shares);
}

static void check_particles(const char *name, int dimension, int resolution)
{
    Fixture f = fixture_open(MPI_COMM_SELF, name, dimension, resolution, "");
    SetHeader header;
    int64_t counts[PARTICLE_TYPES];
    problem_describe(MPI_COMM_SELF, f.problem, &f.params, &header, counts);
    assert_true(f.set.count > 0 && f.params.time.end > 0);
    for (size_t i = 0; i < f.set.count; i++) {
        counts[f.set.type[i]]--;
        assert_int_equal(f.set.id[i], i + 1);
        size_t peer = f.set.type[i] == f.set.type[0] ? 0 : f.set.count - 1;
        assert_true(f.set.mass[i] > 0 &&
                    (f.set.mass[i] == f.set.mass[peer] || f.set.type[i] == sink_type(&f.params)));
        /* The setup gives the gas of lcdm its temperature, as it does that of a file. */
        bool has_heat = f.set.type[i] == TYPE_GAS && eos_settings(&f.params)->type == EOS_IDEAL &&
                        f.problem != &problem_lcdm;
        assert_true((f.set.internal_energy[i] > 0) == has_heat);
        for (int axis = 0; axis < 3; axis++) {
            double x = f.set.position[i][axis], v = f.set.velocity[i][axis];
            assert_true(axis < dimension ? isfinite(x) : x == 0);
            assert_true(axis < dimension || f.problem->is_magnetic ? isfinite(v) : v == 0);
            assert_true(!header.periodic[axis] || (x >= 0 && x < header.box_size[axis]));
        }
    }
    assert_memory_equal(counts, (int64_t[PARTICLE_TYPES]){0}, sizeof counts);
    fixture_close(&f);
}

static void particles_are_valid_and_as_described(void **state)
{
    (void)state;
    for_each_form(check_particles);
}

static void sedov_has_unit_energy_at_the_center(void **state)
{
    (void)state;
    for (int form = 0; form < 18; form++) {
        int dimension = 1 + form % 3;
        Fixture f = fixture_open(MPI_COMM_SELF, "sedov", dimension, 8 + form / 3, "");
        double energy = 0, moment = 0;
        for (size_t i = 0; i < f.set.count; i++) {
            energy += f.set.mass[i] * f.set.internal_energy[i];
            moment += f.set.mass[i] * f.set.internal_energy[i] * f.set.position[i][dimension - 1];
        }
        assert_near(energy, 1, 2e-6);
        assert_near(moment, 0.5, 2e-6);
        fixture_close(&f);
    }
}

/* For a spherical set of equal masses and G = 1, by pairs. */
static double potential_energy(const ParticleSet *set)
{
    double sum = 0;
    for (size_t i = 0; i < set->count; i++)
        for (size_t j = 0; j < i; j++)
            sum -= 1 / sqrt(fmax(vector_dot(set->position[i], set->position[i]),
                                 vector_dot(set->position[j], set->position[j])));
    return sum * set->mass[0] * set->mass[0];
}

static void spheres_have_their_analytic_energies(void **state)
{
    (void)state;
    /* A polytrope has W = -3 / (5 - n), and by the virial theorem U = -n W / 3. */
    static const struct {
        const char *name, *settings;
        double potential, other, tolerance;
    } spheres[] = {{"evrard", "", -2. / 3, 0.05, 0.01},
                   {"polytrope", "", -6. / 7, 3. / 7, 0.01},
                   {"polytrope", "eos.gamma=4/3", -1.5, 1.5, 0.01},
                   {"polytrope", "eos.gamma=2 gravity.constant=3", -0.75, 0.75, 0.01},
                   {"plummer", "", -3 * M_PI / 32, 3 * M_PI / 64, 0.04}};
    for (size_t s = 0; s < COUNT_OF(spheres); s++) {
        Fixture f = fixture_open(MPI_COMM_SELF, spheres[s].name, 3, 16, spheres[s].settings);
        double other = 0, momentum = 0;
        for (size_t i = 0; i < f.set.count; i++) {
            const double *v = f.set.velocity[i];
            other += f.set.mass[i] * (f.set.internal_energy[i] + vector_dot(v, v) / 2);
            momentum += f.set.mass[i] * v[0];
        }
        assert_near(potential_energy(&f.set) / spheres[s].potential, 1, 0.01);
        assert_near(other / spheres[s].other, 1, spheres[s].tolerance);
        assert_near(momentum, 0, 1e-15);
        fixture_close(&f);
    }
}

/* The density from the distance between the rows on either side, against P / ((gamma - 1) u). */
static void the_shear_layer_is_in_pressure_balance(void **state)
{
    (void)state;
    enum { CELLS = 362 };
    Fixture f = fixture_open(MPI_COMM_SELF, "kelvin_helmholtz", 2, 512, "");
    for (size_t i = CELLS; i < f.set.count - CELLS; i += CELLS) {
        double area = (f.set.position[i + CELLS][1] - f.set.position[i - CELLS][1]) / (2 * CELLS);
        double density = f.set.mass[i] / area;
        assert_near(2. / 3 * density * f.set.internal_energy[i], 2.5, 2e-3);
        assert_near(f.set.velocity[i][0], 1.5 - density, 2e-3);
    }
    fixture_close(&f);
}

static void the_seed_selects_the_noise(void **state)
{
    (void)state;
    Fixture a = fixture_open(MPI_COMM_SELF, "box", 3, 4, "");
    Fixture b = fixture_open(MPI_COMM_SELF, "BOX", 3, 4, "initial_conditions.seed=2");
    assert_int_equal(b.set.count, 64);
    assert_memory_not_equal(a.set.position, b.set.position, sizeof *a.set.position);
    fixture_close(&a);
    fixture_close(&b);
}

static void settings_that_do_not_fit_are_refused(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        int dimension, resolution;
        const char *settings, *cause;
    } cases[] = {{"sedow", 3, 8, "", "sedov, shu"},
                 {"evrard", 2, 8, "", "no 2D form"},
                 {"evrard", 3, 1000000000, "", "the limit is"},
                 {"sod", 3, 1000000000, "", "the limit is"},
                 {"sod", 3, 8, "box.boundaries=open", "needs periodic"},
                 {"plummer", 3, 8, "box.boundaries=periodic", "needs open"},
                 {"box", 3, 8, "box.size=2", "leave box.size out"},
                 {"sedov", 3, 8, "eos.gamma=7", "eos.gamma from"},
                 {"jeans", 3, 8, "gravity.constant=4", "collapses"}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        Fixture f = fixture_open(MPI_COMM_SELF, cases[c].name, cases[c].dimension,
                                 cases[c].resolution, cases[c].settings);
        assert_null(f.problem);
        assert_int_equal(f.error.status, STATUS_BAD_INPUT);
        assert_non_null(strstr(f.error.message, cases[c].cause));
        fixture_close(&f);
    }
}

int main(void)
{
    physics_register();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_and_threads_do_not_change_the_particles),
        cmocka_unit_test(particles_are_valid_and_as_described),
        cmocka_unit_test(sedov_has_unit_energy_at_the_center),
        cmocka_unit_test(spheres_have_their_analytic_energies),
        cmocka_unit_test(the_shear_layer_is_in_pressure_balance),
        cmocka_unit_test(the_seed_selects_the_noise),
        cmocka_unit_test(settings_that_do_not_fit_are_refused),
    };
    RUN_WITH_MPI(tests);
}
