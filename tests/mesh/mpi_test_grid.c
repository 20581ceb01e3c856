#include <complex.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/random.h"
#include "mesh/cloud.h"

/* The last two have fewer planes of x, or of y, than there are ranks. */
static const int SIZES[][3] = {{6, 10, 8}, {7, 5, 9}, {2, 4, 6}, {4, 2, 3}};

static Exchange exchange;

typedef struct {
    int at[3];
} Point;

static size_t points_in(const int size[3])
{
    return (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
}

static Point point_of(const int size[3], size_t index)
{
    int i = (int)index;
    return (Point){{i / size[2] / size[1], i / size[2] % size[1], i % size[2]}};
}

/* The index, in the whole grid, of this rank's k-th value. */
static size_t index_of(const Grid *grid, size_t k)
{
    return (size_t)grid->planes.first * (size_t)grid->size[1] * (size_t)grid->size[2] + k;
}

static float noise(size_t index)
{
    return (float)random_uniform(&(Random){.id = index});
}

static Grid grid_of_noise(const int size[3])
{
    Grid grid = grid_create(&exchange, size);
    for (size_t k = 0; k < grid_value_count(&grid); k++)
        grid.values[k] = noise(index_of(&grid, k));
    return grid;
}

static double complex direct_mode(const int size[3], const int waves[3])
{
    double complex sum = 0;
    for (size_t index = 0; index < points_in(size); index++) {
        double turns = 0;
        for (int axis = 0; axis < 3; axis++)
            turns += (double)waves[axis] * point_of(size, index).at[axis] / size[axis];
        sum += noise(index) * cexp(-2 * M_PI * I * turns);
    }
    return sum;
}

/* Collective, so that a failure leaves no rank waiting. */
static void assert_below(double error, double limit)
{
    assert_false(comm_any(MPI_COMM_WORLD, !(error < limit)));
}

static void the_modes_are_those_of_a_direct_sum(void **state)
{
    (void)state;
    for (size_t s = 0; s < COUNT_OF(SIZES); s++) {
        Grid grid = grid_of_noise(SIZES[s]);
        grid_forward(&grid);
        double squares = 0;
        for (size_t row = 0, k = 0; row < grid_mode_rows(&grid); row++) {
            int waves[3];
            grid_waves_of_row(&grid, row, waves);
            for (waves[2] = 0; waves[2] < grid.z_modes; waves[2]++, k++) {
                double complex found = grid.modes[k][0] + I * grid.modes[k][1];
                squares += pow(cabs(found - direct_mode(grid.size, waves)), 2);
            }
        }
        assert_below(sqrt(squares), 1e-4);
        assert_int_equal(comm_sum(MPI_COMM_WORLD, (int64_t)grid_mode_rows(&grid)),
                         grid.size[0] * grid.size[1]);
        grid_free(&grid);
    }
}

static void the_way_back_multiplies_by_the_number_of_points(void **state)
{
    (void)state;
    for (size_t s = 0; s < COUNT_OF(SIZES); s++) {
        Grid grid = grid_of_noise(SIZES[s]);
        grid_forward(&grid);
        grid_backward(&grid);
        double squares = 0, points = (double)points_in(grid.size);
        for (size_t k = 0; k < grid_value_count(&grid); k++)
            squares += pow(grid.values[k] / points - noise(index_of(&grid, k)), 2);
        assert_below(sqrt(squares), 1e-5);
        grid_free(&grid);
    }
}

enum { CLOUDS = 50 };

/* The first two lie in opposite corners of the box. */
static void scatter(Cloud clouds[CLOUDS])
{
    Random stream = {.seed = 1};
    for (int i = 0; i < CLOUDS; i++) {
        clouds[i].mass = (float)(1 + random_uniform(&stream));
        for (int axis = 0; axis < 3; axis++)
            clouds[i].place[axis] = i < 2 ? (uint32_t)-i : (uint32_t)random_bits(&stream);
    }
}

/* The cubic B-spline, as the fourth difference of a truncated power. */
static double spline(double offset)
{
    const double differences[] = {1, -4, 6, -4, 1};
    double sum = 0;
    for (int k = 0; k < 5; k++)
        sum += differences[k] * pow(fmax(2 - fabs(offset) - k, 0), 3) / 6;
    return sum;
}

static double share_in_cell(const Cloud *cloud, const int size[3], Point point)
{
    double share = 1;
    for (int axis = 0; axis < 3; axis++) {
        double offset = cloud->place[axis] * 0x1p-32 * size[axis] - (point.at[axis] + 0.5);
        double of_images = 0;
        for (int image = -2; image <= 2; image++)
            of_images +=
                fabs(offset + image * size[axis]) < 2 ? spline(offset + image * size[axis]) : 0;
        share *= of_images;
    }
    return share;
}

static void each_cell_gets_the_mass_that_overlaps_it(void **state)
{
    (void)state;
    Cloud clouds[CLOUDS];
    scatter(clouds);
    double total = 0;
    for (int i = 0; i < CLOUDS; i++)
        total += clouds[i].mass;
    Span share = comm_share(MPI_COMM_WORLD, CLOUDS);
    for (size_t s = 0; s < COUNT_OF(SIZES); s++) {
        Grid grid = grid_create(&exchange, SIZES[s]);
        clouds_assign(&grid, clouds + share.first, (size_t)share.count, total);
        double misplaced = 0;
        for (size_t k = 0; k < grid_value_count(&grid); k++) {
            double mass = (grid.values[k] + 1.0) * total / (double)points_in(grid.size);
            for (int i = 0; i < CLOUDS; i++)
                mass -= clouds[i].mass * share_in_cell(&clouds[i], grid.size,
                                                       point_of(grid.size, index_of(&grid, k)));
            misplaced += fabs(mass);
        }
        assert_below(misplaced, 1e-6 * total);
        grid_free(&grid);
    }
}

/* One wave along each axis. */
static double phase_at(const int size[3], Point point)
{
    double turns = 0;
    for (int axis = 0; axis < 3; axis++)
        turns += (point.at[axis] + 0.5) / size[axis];
    return 2 * M_PI * turns;
}

static void clouds_sample_a_wave_and_its_slopes(void **state)
{
    (void)state;
    const int size[3] = {16, 24, 20};
    Grid grid = grid_create(&exchange, size);
    for (size_t k = 0; k < grid_value_count(&grid); k++)
        grid.values[k] = (float)sin(phase_at(size, point_of(size, index_of(&grid, k))));
    Cloud clouds[CLOUDS];
    GridSample samples[CLOUDS];
    scatter(clouds);
    Span share = comm_share(MPI_COMM_WORLD, CLOUDS);
    clouds_sample(&grid, clouds + share.first, (size_t)share.count, samples);
    double of_values = 0, of_slopes = 0;
    for (int i = 0; i < share.count; i++) {
        double complex wave = 1;
        for (int axis = 0; axis < 3; axis++)
            wave *= cloud_window(1, size[axis]) *
                    cexp(2 * M_PI * I * clouds[share.first + i].place[axis] * 0x1p-32);
        of_values += fabs(samples[i].value - cimag(wave));
        for (int axis = 0; axis < 3; axis++)
            of_slopes += fabs(samples[i].slope[axis] * size[axis] / (2 * M_PI) - creal(wave));
    }
    /* The nearest aliases have (size - 1)^-4 of the amplitude. */
    assert_below(of_values, 3 * CLOUDS * pow(size[0] - 1, -4));
    /* Differences of fourth order miss (k dx)^4 / 30, and those of second order 30 times more. */
    assert_below(of_slopes, 3 * CLOUDS * pow(2 * M_PI / size[0], 4) / 30);
    grid_free(&grid);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_modes_are_those_of_a_direct_sum),
        cmocka_unit_test(the_way_back_multiplies_by_the_number_of_points),
        cmocka_unit_test(each_cell_gets_the_mass_that_overlaps_it),
        cmocka_unit_test(clouds_sample_a_wave_and_its_slopes)};
    MPI_Init(&argc, &argv);
    /* So short that the messages are split. */
    exchange = exchange_create(MPI_COMM_WORLD, 100);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    MPI_Finalize();
    return failures;
}
