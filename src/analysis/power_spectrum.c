/* The mean of two meshes that lie half a cell apart lacks the strongest aliases (Hockney & Eastwood
 * 1981; Sefusatti et al. 2016). */
#include "analysis/power_spectrum.h"

#include "base/exact_sum.h"
#include "base/geometry.h"
#include "base/portable_math.h"
#include "mesh/cloud.h"

enum { LEAST_MESH = 4 };

void power_spectrum_mesh(const double box[3], const int64_t counts[PARTICLE_TYPES], int64_t longest,
                         int mesh[3])
{
    double side = longest_side(box), most = 0;
    for (int type = 0; type < PARTICLE_TYPES; type++)
        most = fmax(most, (double)counts[type]);
    double per_side = portable_cbrt(most * (side / box[0]) * (side / box[1]) * (side / box[2]));
    if (longest == 0)
        longest = grid_fast_size((int)fmin(fmax(rint(2 * per_side), LEAST_MESH), MOST_GRID_SIZE));
    /* No cell is wider than those along the longest side, but for rounding. */
    for (int axis = 0; axis < 3; axis++) {
        int least = (int)ceil((double)longest * (box[axis] / side) * (1 - 1e-9));
        mesh[axis] = least == longest ? least : grid_fast_size(least);
    }
}

/* Leaves the modes of the density, with every particle moved on by that part of a cell. */
static void transform(Grid *grid, const Matter *matter, double shift)
{
    Cloud *clouds = NEW_ARRAY(Cloud, matter->count);
#pragma omp parallel for
    for (size_t i = 0; i < matter->count; i++) {
        clouds[i].mass = (float)(matter->members[i].mass / matter->mass);
        for (int axis = 0; axis < 3; axis++)
            clouds[i].place[axis] = matter_place(matter, &matter->members[i], axis) +
                                    (uint32_t)(shift * 0x1p32 / grid->size[axis]);
    }
    clouds_assign(grid, clouds, matter->count, 1);
    free(clouds);
    grid_forward(grid);
}

/* What one axis contributes to a mode. */
typedef struct {
    double squared; /* the wavenumber over the fundamental one, squared */
    double window;
    double cosine, sine; /* of the phase that takes half a cell back */
} Wave;

/* Entry n is for n waves along the box, or for n - size beyond the middle. */
static Wave *waves_along(int size, double side, double longest)
{
    Wave *table = NEW_ARRAY(Wave, size);
    for (int n = 0; n < size; n++) {
        int waves = n > size / 2 ? n - size : n;
        double wavenumber = waves * (longest / side), turns = 0.5 * waves / size;
        table[n] = (Wave){wavenumber * wavenumber, cloud_window(waves, size),
                          portable_cos_turns(turns), portable_sin_turns(turns)};
    }
    return table;
}

static Wave combined(Wave a, Wave b)
{
    return (Wave){a.squared + b.squared, a.window * b.window, a.cosine * b.cosine - a.sine * b.sine,
                  a.sine * b.cosine + a.cosine * b.sine};
}

enum { SUM_WAVENUMBER, SUM_POWER, SUM_MODES, SUMS };

typedef struct {
    const Grid *grid;  /* with the modes of the second assignment */
    float (*first)[2]; /* those of the first */
    Wave *waves[3];
    size_t bins;
} Modes;

static void add_row(const Modes *modes, size_t row, ExactSum (*sums)[SUMS])
{
    const Grid *grid = modes->grid;
    int waves[2];
    grid_waves_of_row(grid, row, waves);
    Wave across = combined(modes->waves[0][(waves[0] + grid->size[0]) % grid->size[0]],
                           modes->waves[1][(waves[1] + grid->size[1]) % grid->size[1]]);
    for (size_t z = 0, at = row * (size_t)grid->z_modes; z < (size_t)grid->z_modes; z++, at++) {
        Wave wave = combined(across, modes->waves[2][z]);
        double wavenumber = sqrt(wave.squared), nearest = floor(wavenumber + 0.5);
        if (nearest == 0 || nearest > (double)modes->bins)
            continue;
        const float *first = modes->first[at], *second = grid->modes[at];
        double real = first[0] + (second[0] * wave.cosine - second[1] * wave.sine);
        double imaginary = first[1] + (second[0] * wave.sine + second[1] * wave.cosine);
        double power = (real * real + imaginary * imaginary) / (4 * wave.window * wave.window);
        double copies = z == 0 ? 1 : 2;
        ExactSum *bin = sums[(size_t)nearest - 1];
        exact_sum_add(&bin[SUM_WAVENUMBER], copies * wavenumber);
        exact_sum_add(&bin[SUM_POWER], copies * power);
        exact_sum_add(&bin[SUM_MODES], copies);
    }
}

static PowerBin *binned(const Modes *modes, double fundamental, double unit_of_power)
{
    ExactSum(*sums)[SUMS] = memory_zeroed(modes->bins, sizeof *sums);
#pragma omp parallel
    {
        ExactSum(*own)[SUMS] = memory_zeroed(modes->bins, sizeof *own);
#pragma omp for schedule(dynamic, 16)
        for (size_t row = 0; row < grid_mode_rows(modes->grid); row++)
            add_row(modes, row, own);
#pragma omp critical
        for (size_t bin = 0; bin < modes->bins; bin++)
            for (int k = 0; k < SUMS; k++)
                exact_sum_merge(&sums[bin][k], &own[bin][k]);
        free(own);
    }
    exact_sum_reduce(modes->grid->exchange->comm, sums[0], (int)modes->bins * SUMS);
    PowerBin *bins = NEW_ARRAY(PowerBin, modes->bins);
    for (size_t bin = 0; bin < modes->bins; bin++) {
        double count = exact_sum_value(&sums[bin][SUM_MODES]);
        bins[bin] = (PowerBin){exact_sum_value(&sums[bin][SUM_WAVENUMBER]) / count * fundamental,
                               exact_sum_value(&sums[bin][SUM_POWER]) / count * unit_of_power,
                               (int64_t)count};
    }
    free(sums);
    return bins;
}

/* One over the number of equal particles that would have as much shot noise. */
static double noise_per_volume(const Matter *matter)
{
    ExactSum squares = {0};
    for (size_t i = 0; i < matter->count; i++) {
        double share = matter->members[i].mass / matter->mass;
        exact_sum_add(&squares, share * share);
    }
    exact_sum_reduce(matter->exchange.comm, &squares, 1);
    return exact_sum_value(&squares);
}

PowerSpectrum power_spectrum_measure(Matter *matter, const int mesh[3])
{
    const double *box = matter->period;
    double side = longest_side(box), volume = box[0] * box[1] * box[2];
    double cells = (double)mesh[0] * mesh[1] * mesh[2];
    Grid grid = grid_create(&matter->exchange, mesh);
    transform(&grid, matter, 0);
    Modes modes = {.grid = &grid, .first = grid.modes, .bins = SIZE_MAX};
    grid.modes = memory_allocate(grid_mode_rows(&grid) * (size_t)grid.z_modes, sizeof *grid.modes);
    transform(&grid, matter, 0.5);
    for (int axis = 0; axis < 3; axis++) {
        modes.waves[axis] = waves_along(mesh[axis], box[axis], side);
        /* The bins that end below the Nyquist wavenumber, which is lowest on the longest side. */
        if (box[axis] == side)
            modes.bins = (size_t)mesh[axis] / 2 - 1;
    }
    PowerSpectrum spectrum = {{mesh[0], mesh[1], mesh[2]},
                              volume * noise_per_volume(matter),
                              binned(&modes, 2 * M_PI / side, volume / cells / cells),
                              modes.bins};
    for (int axis = 0; axis < 3; axis++)
        free(modes.waves[axis]);
    free(modes.first);
    grid_free(&grid);
    return spectrum;
}
