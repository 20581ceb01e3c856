#include "setup/filling.h"

#include <math.h>

#include "base/comm.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/portable_math.h"
#include "params/read.h"

enum { BINS = 256, MOST_CELLS = 64 };

/* In 1, 2 and 3 dimensions; so few that thin gas around a dense blob reaches them all. */
static const int cells_per_side[] = {12, 6, 4};

/* The periodic axes, and how the particles lie once they are wrapped into them. */
typedef struct {
    int count, axes[3];
    double size[3], middle[3], extent[3]; /* the last two before wrapping */
    double particles;
    double spacing[3]; /* if they filled the box evenly, as a share of each side */
    struct {
        int64_t along[3][BINS], in_cell[MOST_CELLS];
    } tally;
} Census;

static int bin_of(double x, double size, int bins)
{
    double turns = x / size;
    return (int)fmin((turns - floor(turns)) * bins, bins - 1);
}

static void measure_axis(MPI_Comm comm, const ParticleSet *set, int axis, Census *census)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < set->count; i++) {
        low = MIN(low, set->position[i][axis]);
        high = MAX(high, set->position[i][axis]);
    }
    low = comm_min(comm, low);
    high = comm_max(comm, high);
    int k = census->count++;
    census->axes[k] = axis;
    census->size[k] = set->header.box_size[axis];
    census->middle[k] = (low + high) / 2;
    census->extent[k] = high - low;
}

static void count_particles(MPI_Comm comm, const ParticleSet *set, Census *census)
{
    int side = cells_per_side[census->count - 1];
    for (size_t i = 0; i < set->count; i++) {
        int cell = 0;
        for (int k = 0; k < census->count; k++) {
            double x = set->position[i][census->axes[k]];
            census->tally.along[k][bin_of(x, census->size[k], BINS)]++;
            cell = cell * side + bin_of(x, census->size[k], side);
        }
        census->tally.in_cell[cell]++;
    }
    MPI_Allreduce(MPI_IN_PLACE, &census->tally, sizeof census->tally / sizeof(int64_t), MPI_INT64_T,
                  MPI_SUM, comm);
    census->particles = (double)comm_sum(comm, (int64_t)set->count);
    for (int k = 0; k < census->count; k++) {
        double share = 1 / census->particles;
        for (int other = 0; other < census->count; other++)
            share *= census->size[other] / census->size[k];
        census->spacing[k] = portable_pow(share, 1.0 / census->count);
    }
}

/* Whether an empty band across the axis is too wide to be a space between the particles: those of a
 * lattice, of thin gas and of random points all come with others nearly as wide. */
static bool has_margin(const Census *census, int k)
{
    const double least_share = 1. / 16, least_spacings = 2.5, least_lead = 3;
    const int64_t *counts = census->tally.along[k];
    int first = 0, run = 0, widest = 0, second = 0;
    while (counts[first] == 0)
        first++;
    for (int bin = first + 1; bin <= first + BINS; bin++) {
        if (counts[bin % BINS] == 0) {
            run++;
            continue;
        }
        second = MAX(second, MIN(run, widest));
        widest = MAX(widest, run);
        run = 0;
    }
    double least = fmax(least_share, least_spacings * census->spacing[k]);
    return widest > least * BINS && widest > least_lead * (second + 1);
}

/* The least share of the particles in a wide band across the axis. */
static double thinnest_band(const Census *census, int k)
{
    /* It always takes in a layer of an even lattice. */
    const double narrowest = 0.25, widest = 0.55, spacings = 1.25;
    int width = (int)(BINS * fmin(fmax(spacings * census->spacing[k], narrowest), widest));
    double least = INFINITY;
    for (int first = 0; first < BINS; first++) {
        int64_t inside = 0;
        for (int bin = first; bin < first + width; bin++)
            inside += census->tally.along[k][bin % BINS];
        least = fmin(least, (double)inside);
    }
    return least / census->particles;
}

/* Whether nothing like an even background lies between the dense parts: either much of the box is
 * empty, or what is there has been wrapped in from outside. */
static bool lacks_background(const Census *census)
{
    const double overhang = 1.1;
    int cells = 1, empty = 0;
    bool overhangs = false;
    for (int k = 0; k < census->count; k++) {
        cells *= cells_per_side[census->count - 1];
        overhangs = overhangs || census->extent[k] > overhang * census->size[k];
    }
    for (int cell = 0; cell < cells; cell++)
        empty += census->tally.in_cell[cell] == 0;
    return overhangs || 3 * empty > cells;
}

static bool is_wide(const Census *census, int k)
{
    return 2 * census->extent[k] > census->size[k];
}

/* Collective. Whether the particles keep out of the corners that the `chosen` axes make. Along a
 * narrow axis, their own extent stands for the box. */
static bool is_round(MPI_Comm comm, const ParticleSet *set, const Census *census,
                     const bool chosen[3])
{
    /* In half sides. Beyond it lies 7% of a square, which so many particles would not miss. */
    const double corner = 1.15, least_particles = 100;
    if (chosen[0] + chosen[1] + chosen[2] < 2 || census->particles < least_particles)
        return false;
    double farthest = 0;
    for (size_t i = 0; i < set->count; i++) {
        double squared = 0;
        for (int k = 0; k < census->count; k++) {
            double offset = 2 * (set->position[i][census->axes[k]] - census->middle[k]);
            double side = fmax(census->extent[k], is_wide(census, k) ? census->size[k] : 0);
            squared += chosen[k] && side > 0 ? offset * offset / (side * side) : 0;
        }
        farthest = MAX(farthest, squared);
    }
    return comm_max(comm, farthest) < corner * corner;
}

/* Collective. A cloud ends along every axis, or else is a ball or a disk that touches the faces. A
 * slab or a tube is even along some axis, and so is neither. */
static bool is_cloud(MPI_Comm comm, const ParticleSet *set, const Census *census)
{
    /* In the thinnest band, a disk that touches the faces has 14%, and even gas nearly 25%. */
    const double outskirts = 0.05, tapered = fmin(0.2, 0.25 - 1.5 / sqrt(census->particles));
    bool bare = lacks_background(census), always_ends = true, every[3] = {0}, wide[3] = {0};
    for (int k = 0; k < census->count; k++) {
        double thinnest = thinnest_band(census, k);
        bool ends = has_margin(census, k) || (bare && thinnest < outskirts);
        if (!ends && thinnest > tapered)
            return false;
        always_ends = always_ends && ends;
        every[k] = true;
        wide[k] = is_wide(census, k);
    }
    return always_ends || is_round(comm, set, census, every) || is_round(comm, set, census, wide);
}

bool setup_check_filling(MPI_Comm comm, const Params *params, const ParticleSet *set, Error *error)
{
    Census census = {0};
    for (int axis = 0; axis < set->header.dimension; axis++)
        if (set->header.periodic[axis])
            measure_axis(comm, set, axis, &census);
    if (census.count == 0)
        return true;
    count_particles(comm, set, &census);
    const char *file = params->initial_conditions.file;
    if (is_cloud(comm, set, &census))
        return params_refuse(params, "box.boundaries", error,
                             "%s has a box size but states no boundaries, and its particles do not "
                             "fill that box; set box.boundaries to open for an isolated system, or "
                             "to periodic",
                             file);
    log_info(comm, "The box of %s is taken as periodic, unless box.boundaries is set", file);
    return true;
}
