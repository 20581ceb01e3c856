#include "mesh/cloud.h"

#include <math.h>
#include <string.h>

#include "base/portable_math.h"

/* The integer that stands for the mass of all. */
static const double WHOLE_MASS = 0x1p62;

/* How many points the differences reach to either side. */
enum { REACH = 2, STENCIL = 2 + 2 * REACH };

/* Along one axis: the point below a cloud's center, and the share of the one above. */
typedef struct {
    int below;
    float share;
} Overlap;

static inline Overlap overlap_of(uint32_t place, int size)
{
    uint64_t scaled = (uint64_t)place * (uint64_t)size + (UINT64_C(1) << 31);
    int above = (int)(scaled >> 32);
    return (Overlap){above == 0 ? size - 1 : above - 1, (float)((uint32_t)scaled >> 8) * 0x1p-24F};
}

static inline int wrapped(int point, int size)
{
    return point < 0 ? point + size : point >= size ? point - size : point;
}

/* The rows along z that this rank's clouds touch. A row's number is x size[1] + y. */
typedef struct {
    uint32_t *slot_of_row;
    size_t count;
    Route route;     /* of the slots, to their owners */
    uint32_t *asked; /* the rows of route.incoming */
} Footprint;

static uint8_t *touched_rows(const Grid *grid, const Cloud *clouds, size_t count, int reach)
{
    const int *size = grid->size;
    size_t rows = (size_t)size[0] * (size_t)size[1];
    uint8_t *corners = NEW_ZEROED(uint8_t, rows), *touched = NEW_ZEROED(uint8_t, rows);
    for (size_t i = 0; i < count; i++)
        corners[overlap_of(clouds[i].place[0], size[0]).below * size[1] +
                overlap_of(clouds[i].place[1], size[1]).below] = 1;
    for (int row = 0; row < (int)rows; row++)
        for (int dx = -reach; corners[row] && dx <= 1 + reach; dx++)
            for (int dy = -reach; dy <= 1 + reach; dy++)
                touched[wrapped(row / size[1] + dx, size[0]) * size[1] +
                        wrapped(row % size[1] + dy, size[1])] = 1;
    free(corners);
    return touched;
}

/* Collective. */
static Footprint footprint_of(Grid *grid, const Cloud *clouds, size_t count, int reach)
{
    uint32_t width = (uint32_t)grid->size[1];
    uint8_t *touched = touched_rows(grid, clouds, count, reach);
    Footprint footprint = {.slot_of_row = NEW_ARRAY(uint32_t, (size_t)grid->size[0] * width)};
    LIST_OF(uint32_t) rows = {0};
    LIST_OF(int) owners = {0};
    for (int x = 0; x < grid->size[0]; x++) {
        int owner = grid_owner_of_plane(grid, x);
        for (uint32_t row = (uint32_t)x * width; row < (uint32_t)(x + 1) * width; row++)
            if (touched[row]) {
                footprint.slot_of_row[row] = (uint32_t)rows.count;
                LIST_APPEND(&rows, row);
                LIST_APPEND(&owners, owner);
            }
    }
    footprint.count = rows.count;
    footprint.asked = exchange_deliver(grid->exchange, owners.items, rows.items, rows.count,
                                       sizeof *rows.items, &footprint.route);
    LIST_FREE(&owners);
    LIST_FREE(&rows);
    free(touched);
    return footprint;
}

static void footprint_free(Footprint *footprint)
{
    free(footprint->slot_of_row);
    free(footprint->asked);
    route_free(&footprint->route);
}

/* Where the row of (x, y), which may lie just outside the grid, begins among the slots. */
static inline size_t slot_start(const Grid *grid, const Footprint *footprint, int x, int y)
{
    int row = wrapped(x, grid->size[0]) * grid->size[1] + wrapped(y, grid->size[1]);
    return (size_t)footprint->slot_of_row[row] * (size_t)grid->size[2];
}

/* Where the k-th row that was asked for begins among this rank's values. */
static size_t asked_start(const Grid *grid, const Footprint *footprint, size_t k)
{
    return (footprint->asked[k] - (size_t)grid->planes.first * (size_t)grid->size[1]) *
           (size_t)grid->size[2];
}

static void add_cloud(const Grid *grid, const Footprint *footprint, const Cloud *cloud, double mass,
                      int64_t *sums)
{
    const Overlap x = overlap_of(cloud->place[0], grid->size[0]),
                  y = overlap_of(cloud->place[1], grid->size[1]),
                  z = overlap_of(cloud->place[2], grid->size[2]);
    for (int dx = 0; dx < 2; dx++)
        for (int dy = 0; dy < 2; dy++) {
            int64_t *row = sums + slot_start(grid, footprint, x.below + dx, y.below + dy);
            double part = mass * (dx ? x.share : 1 - x.share) * (dy ? y.share : 1 - y.share);
#pragma omp atomic
            row[z.below] += (int64_t)(part * (1 - z.share));
#pragma omp atomic
            row[wrapped(z.below + 1, grid->size[2])] += (int64_t)(part * z.share);
        }
}

void clouds_assign(Grid *grid, const Cloud *clouds, size_t count, double total_mass)
{
    Footprint footprint = footprint_of(grid, clouds, count, 0);
    size_t length = (size_t)grid->size[2];
    int64_t *own = NEW_ZEROED(int64_t, footprint.count * length);
#pragma omp parallel for
    for (size_t i = 0; i < count; i++)
        add_cloud(grid, &footprint, &clouds[i], clouds[i].mass * (WHOLE_MASS / total_mass), own);
    int64_t *parts = route_send(grid->exchange, &footprint.route, own, length * sizeof *own);
    free(own);

    int64_t *sums = NEW_ZEROED(int64_t, grid_value_count(grid));
    for (size_t k = 0, rows = ranges_total(&footprint.route.incoming); k < rows; k++)
        for (size_t z = 0, start = asked_start(grid, &footprint, k); z < length; z++)
            sums[start + z] += parts[k * length + z];
    free(parts);
    double per_mean = (double)grid->size[0] * grid->size[1] * grid->size[2] / WHOLE_MASS;
#pragma omp parallel for
    for (size_t k = 0; k < grid_value_count(grid); k++)
        grid->values[k] = (float)((double)sums[k] * per_mean - 1);
    free(sums);
    footprint_free(&footprint);
}

/* The weights of the STENCIL points around a cloud, for the value and for its slope. */
typedef struct {
    float value[2], slope[STENCIL];
} Weights;

static inline Weights weights_of(float share)
{
    const float near = 2.0F / 3, far = 1.0F / 12, rest = 1 - share;
    return (Weights){{rest, share},
                     {far * rest, far * share - near * rest, -near * share, near * rest,
                      near * share - far * rest, -far * share}};
}

static GridSample sample_cloud(const Grid *grid, const Footprint *footprint, const Cloud *cloud,
                               const float *values)
{
    const Overlap x = overlap_of(cloud->place[0], grid->size[0]),
                  y = overlap_of(cloud->place[1], grid->size[1]),
                  z = overlap_of(cloud->place[2], grid->size[2]);
    const Weights wx = weights_of(x.share), wy = weights_of(y.share), wz = weights_of(z.share);
    int along[STENCIL];
    for (int k = 0; k < STENCIL; k++)
        along[k] = wrapped(z.below + k - REACH, grid->size[2]);
    GridSample sample = {0};
#pragma GCC unroll 6
    for (int i = 0; i < STENCIL; i++)
#pragma GCC unroll 6
        for (int j = 0; j < STENCIL; j++) {
            bool is_inner_x = i == REACH || i == REACH + 1,
                 is_inner_y = j == REACH || j == REACH + 1;
            if (!is_inner_x && !is_inner_y)
                continue;
            const float *row =
                values + slot_start(grid, footprint, x.below + i - REACH, y.below + j - REACH);
            float mean = wz.value[0] * row[along[REACH]] + wz.value[1] * row[along[REACH + 1]];
            if (is_inner_y)
                sample.slope[0] += wx.slope[i] * wy.value[j - REACH] * mean;
            if (is_inner_x)
                sample.slope[1] += wx.value[i - REACH] * wy.slope[j] * mean;
            if (!is_inner_x || !is_inner_y)
                continue;
            float weight = wx.value[i - REACH] * wy.value[j - REACH], slope = 0;
            for (int k = 0; k < STENCIL; k++)
                slope += wz.slope[k] * row[along[k]];
            sample.slope[2] += weight * slope;
            sample.value += weight * mean;
        }
    return sample;
}

void clouds_sample(Grid *grid, const Cloud *clouds, size_t count, GridSample *samples)
{
    Footprint footprint = footprint_of(grid, clouds, count, REACH);
    size_t length = (size_t)grid->size[2], asked = ranges_total(&footprint.route.incoming);
    float *answers = NEW_ARRAY(float, asked *length);
    for (size_t k = 0; k < asked; k++)
        memcpy(answers + k * length, grid->values + asked_start(grid, &footprint, k),
               length * sizeof *answers);
    const Route back = route_reversed(&footprint.route);
    float *values = route_send(grid->exchange, &back, answers, length * sizeof *answers);
    free(answers);
#pragma omp parallel for
    for (size_t i = 0; i < count; i++)
        samples[i] = sample_cloud(grid, &footprint, &clouds[i], values);
    free(values);
    footprint_free(&footprint);
}

double cloud_window(int waves, int size)
{
    double turns = 0.5 * waves / size;
    double sinc = waves == 0 ? 1 : portable_sin_turns(turns) / (2 * M_PI * turns);
    return sinc * sinc;
}
