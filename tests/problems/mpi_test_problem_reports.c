/* Reports on particles whose errors are known, and exact solutions against published values. */
#include <stdio.h>
#include <unistd.h>

#include "particles/particle_view.h"
#include "physics/modules.h"
#include "problem_fixture.h"

enum { ROWS = 2000, TEXT_SIZE = 1024 };
static const double FALSE_DENSITY = 1.25;

typedef struct {
    char text[TEXT_SIZE];
    double coordinate[ROWS];
    GasState state[ROWS];
} Result;

/* Adds a uniform density that is wrong, and the pressure of gas with unit density. */
static void read_with_density(const void *holder, Quantity quantity, size_t first, size_t count,
                              double *values)
{
    const ParticleView *inner = holder;
    bool added = quantity == QUANTITY_DENSITY || quantity == QUANTITY_PRESSURE;
    inner->read(inner->holder, added ? QUANTITY_INTERNAL_ENERGY : quantity, first, count, values);
    for (size_t i = 0; added && i < count; i++)
        values[i] = quantity == QUANTITY_DENSITY ? FALSE_DENSITY : 2. / 3 * values[i];
}

static bool report_in(const char *directory, Fixture *f, double time, char text[TEXT_SIZE])
{
    Span span;
    ParticleView inner = particle_set_view(MPI_COMM_WORLD, &f->set, &span), view = inner;
    view.available |= 1U << QUANTITY_DENSITY | 1U << QUANTITY_PRESSURE;
    view.read = read_with_density;
    view.holder = &inner;

    FILE *capture = tmpfile();
    int console = dup(STDOUT_FILENO);
    fflush(stdout);
    dup2(fileno(capture), STDOUT_FILENO);
    bool written = problem_report(MPI_COMM_WORLD, f->problem, &f->params, time, false, &view,
                                  directory, &f->error);
    dup2(console, STDOUT_FILENO);
    close(console);
    rewind(capture);
    text[fread(text, 1, TEXT_SIZE - 1, capture)] = '\0';
    fclose(capture);
    return written;
}

static void read_solution(FILE *file, Result *result)
{
    char line[TEXT_SIZE];
    for (int row = 0; row < ROWS && fgets(line, sizeof line, file);) {
        char *end = NULL;
        result->coordinate[row] = strtod(line, &end);
        if (end == line)
            continue;
        result->state[row].density = strtod(end + 1, &end);
        result->state[row].velocity = strtod(end + 1, &end);
        result->state[row++].pressure = strtod(end + 1, &end);
    }
    fclose(file);
}

/* Closes the fixture, and gives every rank what the first one printed and wrote. */
static Result report_at(Fixture f, double time)
{
    Result result = {0};
    char directory[] = "/tmp/asphodel_test_XXXXXX";
    assert_non_null(mkdtemp(directory));
    assert_true(report_in(directory, &f, time, result.text));
    char *path = memory_format("%s/exact_solution.csv", directory);
    FILE *file = fopen(path, "r");
    if (file)
        read_solution(file, &result);
    unlink(path);
    rmdir(directory);
    free(path);
    fixture_close(&f);
    MPI_Bcast(&result, sizeof result, MPI_BYTE, 0, MPI_COMM_WORLD);
    return result;
}

static Fixture start(const char *name, int dimension, int resolution, const char *settings)
{
    return fixture_open(MPI_COMM_WORLD, name, dimension, resolution, settings);
}

static Fixture moved_along_x(Fixture f, double distance)
{
    for (size_t i = 0; i < f.set.count; i++)
        f.set.position[i][0] = fmod(f.set.position[i][0] + distance, 1);
    return f;
}

static double printed(const Result *result, const char *name)
{
    const char *line = strstr(result->text, name);
    return line ? strtod(line + strlen(name) + strlen(": "), NULL) : NAN;
}

static GasState state_near(const Result *result, double coordinate)
{
    return result->state[(int)(coordinate / (2 * result->coordinate[0]))];
}

/* Toro, Riemann Solvers and Numerical Methods for Fluid Dynamics, test 1. */
static void sod_has_the_published_states(void **state)
{
    (void)state;
    Result r = report_at(start("sod", 1, 8, "eos.gamma=1.4 time.start=3"), 3.2);
    assert_near(state_near(&r, 1.1).density, 0.42632, 1e-5);
    assert_near(state_near(&r, 1.1).pressure, 0.30313, 1e-5);
    assert_near(state_near(&r, 1.3).density, 0.26557, 1e-5);
    assert_near(state_near(&r, 1.0005 + 0.2 * 1.75216).velocity, 0, 0);
    assert_near(state_near(&r, 0.9995 + 0.2 * 1.75216).velocity, 0.92745, 1e-5);
    assert_near(state_near(&r, 1.7).velocity, -0.92745, 1e-5);
    for (int row = 770; row < 980; row++) {
        GasState fan = r.state[row];
        assert_near(fan.velocity - sqrt(1.4 * fan.pressure / fan.density),
                    (r.coordinate[row] - 1) / 0.2, 1e-8);
    }
}

/* These energies bring the shock to these radii at t = 1. In 2D and 3D they are those of Kamm &
 * Timmes (2007). The planar one, for each side, is a quadrature of Sedov's closed form: their
 * 0.0673185 is 0.04% lower. */
static void sedov_has_the_published_radii(void **state)
{
    (void)state;
    static const double energy[] = {2 * 0.0673428, 0.311357, 0.851072}, radius[] = {0.5, 0.75, 1};
    static const double area[] = {2, 2 * M_PI, 4 * M_PI}, shock = 0.4;
    for (int d = 1; d <= 3; d++) {
        double time = sqrt(energy[d - 1] * pow(shock / radius[d - 1], d + 2));
        Result r = report_at(start("sedov", d, 4, "eos.gamma=1.4"), time);
        double width = 2 * r.coordinate[0], mass = 0, total = 0;
        assert_near(state_near(&r, shock - width / 2).density, 6, 0.05);
        assert_near(state_near(&r, shock + width / 2).density, 1, 0);
        for (int row = 0; r.coordinate[row] < shock; row++) {
            GasState s = r.state[row];
            double volume = area[d - 1] * pow(r.coordinate[row], d - 1) * width;
            mass += volume * (s.density - 1);
            total += volume * (s.density * s.velocity * s.velocity / 2 + s.pressure / 0.4);
        }
        assert_near(mass, 0, 1e-4);
        assert_near(total, 1, 1e-4);
    }
}

/* For n = 1, density = pi/4 sin(pi r) / (pi r) and pressure = 2/pi density^2. */
static void the_polytrope_matches_its_closed_form(void **state)
{
    (void)state;
    Result r = report_at(start("polytrope", 3, 24, "eos.gamma=2"), 0);
    for (int row = 0; row < ROWS; row++) {
        double density = sin(M_PI * r.coordinate[row]) / (4 * r.coordinate[row]);
        assert_near(r.state[row].density, density, 2e-6);
        assert_near(r.state[row].pressure, 2 / M_PI * density * density, 2e-6);
    }
    double xi = M_PI * printed(&r, "exact half-mass radius");
    assert_near((sin(xi) - xi * cos(xi)) / M_PI, 0.5, 2e-4);
    assert_near(printed(&r, "half-mass radius"), xi / M_PI, 0.005);
}

static void the_evrard_reference_keeps_mass_and_energy(void **state)
{
    (void)state;
    Result r = report_at(start("evrard", 3, 4, ""), 0.8);
    double mass = 0, energy = 0;
    for (int row = 0; row < ROWS; row++) {
        GasState s = r.state[row];
        double x = r.coordinate[row], volume = 4 * M_PI * x * x / ROWS;
        double potential = -(mass + s.density * volume / 2) / x;
        energy +=
            volume * (s.density * (s.velocity * s.velocity / 2 + potential) + 1.5 * s.pressure);
        mass += s.density * volume;
    }
    /* A little gas has been blown beyond r = 1, where the file ends. */
    assert_near(mass, 1, 0.01);
    assert_near(energy, 0.05 - 2. / 3, 0.005);
}

static void gresho_is_in_balance_and_its_errors_are_means(void **state)
{
    (void)state;
    Result r = report_at(start("gresho", 2, 40, ""), 1);
    assert_non_null(strstr(r.text, "L1 density: 0.2500\n"));
    assert_near(printed(&r, "L1 velocity"), 0, 1e-14);
    assert_near(printed(&r, "L1 pressure"), 0, 1e-14);
    for (int row = 1; row < ROWS - 1; row++)
        assert_near((r.state[row + 1].pressure - r.state[row - 1].pressure) * ROWS,
                    pow(r.state[row].velocity, 2) / r.coordinate[row], 5e-3);
}

static void the_sound_wave_steepens_as_theory_says(void **state)
{
    (void)state;
    Result r = report_at(start("sound_wave", 1, 256, ""), 1);
    assert_near(printed(&r, "kinetic energy per mass"), 0.01 * 0.01 / 4, 1e-8);
    /* To second order, the first overtone grows as (gamma + 1) / 4 k A^2 t. */
    double overtone = 0;
    for (int row = 0; row < ROWS; row++)
        overtone -= 2 * r.state[row].density * sin(4 * M_PI * r.coordinate[row]) / ROWS;
    assert_near(overtone, 2. / 3 * 2 * M_PI * 0.01 * 0.01, 2e-6);
}

static void the_frequency_follows_the_distance_traveled(void **state)
{
    (void)state;
    Result r = report_at(moved_along_x(start("jeans", 3, 16, ""), 1.5), 2);
    assert_near(printed(&r, "angular frequency"), 2 * M_PI * 0.75, 0.02);
    assert_near(printed(&r, "exact angular frequency"), sqrt(4 * M_PI * (M_PI - 1)), 1e-3);
}

static void problems_without_a_profile_report_their_measure(void **state)
{
    (void)state;
    Result r = report_at(moved_along_x(start("kelvin_helmholtz", 2, 32, ""), 0.1), 0);
    assert_near(printed(&r, "mode amplitude"), 0.01, 0);
    r = report_at(moved_along_x(start("square", 2, 23, ""), 0.125), 0);
    assert_near(printed(&r, "fraction outside"), 0.25, 0);
    r = report_at(start("plummer", 3, 16, ""), 0);
    assert_near(printed(&r, "half-mass radius"), 1 / sqrt(cbrt(4) - 1), 0.003);
    r = report_at(start("box", 3, 16, ""), 0);
    assert_near(printed(&r, "rms speed"), 0.02 * sqrt(3), 1e-3);
}

static void a_file_that_cannot_be_written_fails_on_every_rank(void **state)
{
    (void)state;
    Fixture f = start("sod", 1, 8, "");
    char text[TEXT_SIZE];
    assert_false(report_in("no such directory", &f, 0, text));
    assert_non_null(strstr(f.error.message, "exact_solution.csv: cannot write"));
    fixture_close(&f);
}

int main(void)
{
    physics_register();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sod_has_the_published_states),
        cmocka_unit_test(sedov_has_the_published_radii),
        cmocka_unit_test(the_polytrope_matches_its_closed_form),
        cmocka_unit_test(the_evrard_reference_keeps_mass_and_energy),
        cmocka_unit_test(gresho_is_in_balance_and_its_errors_are_means),
        cmocka_unit_test(the_sound_wave_steepens_as_theory_says),
        cmocka_unit_test(the_frequency_follows_the_distance_traveled),
        cmocka_unit_test(problems_without_a_profile_report_their_measure),
        cmocka_unit_test(a_file_that_cannot_be_written_fails_on_every_rank),
    };
    RUN_WITH_MPI(tests);
}
