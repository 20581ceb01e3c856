#include "mesh/cloud.h"

#include <math.h>
#include <string.h>

#include "base/portable_math.h"

/* The integer that stands for the mass of all. */
static const double WHOLE_MASS = 0x1p62;

/* In points: a cloud's width, how far the differences reach to either side, and both together. */
enum { WIDTH = 4, REACH = 2, STENCIL = WIDTH + 2 * REACH };

typedef float Quad __attribute__((vector_size(WIDTH * sizeof(float))));

/* Along one axis: the first point of a cloud, and the share of each. */
typedef struct {
    int first;
    Quad shares;
} Overlap;

static inline Overlap overlap_of(uint32_t place, int size)
{
    uint64_t scaled = (uint64_t)place * (uint64_t)size + (UINT64_C(1) << 31);
    int first = (int)(scaled >> 32) - WIDTH / 2;
    float t = (float)((uint32_t)scaled >> 8) * 0x1p-24F;
    Quad away = {1 - t, t, 1 - t, t}, outer = away * away * away / 6;
    Quad inner = 2.0F / 3 + away * away * (away / 2 - 1);
    return (Overlap){first < 0 ? first + size : first, {outer[0], inner[1], inner[2], outer[3]}};
}

static inline int wrapped(int point, int size)
{
    return (unsigned)point < (unsigned)size ? point : (point + STENCIL * size) % size;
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
        corners[overlap_of(clouds[i].place[0], size[0]).first * size[1] +
                overlap_of(clouds[i].place[1], size[1]).first] = 1;
    for (int row = 0; row < (int)rows; row++)
        for (int dx = -reach; corners[row] && dx < WIDTH + reach; dx++)
            for (int dy = -reach; dy < WIDTH + reach; dy++)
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

/* That of the row of (x, y), which may lie just outside the grid. */
static inline size_t slot_of(const Grid *grid, const Footprint *footprint, int x, int y)
{
    return footprint
        ->slot_of_row[wrapped(x, grid->size[0]) * grid->size[1] + wrapped(y, grid->size[1])];
}

/* Where the k-th row that was asked for begins among this rank's values. */
static size_t asked_start(const Grid *grid, const Footprint *footprint, size_t k)
{
    return (footprint->asked[k] - (size_t)grid->planes.first * (size_t)grid->size[1]) *
           (size_t)grid->size[2];
}

/* The numbers of the clouds by their first plane of x, in a new block. Those of plane x begin at
 * starts[x]; `starts` has one more item than there are planes, and comes in as zeros. */
static uint32_t *by_plane(const Grid *grid, const Cloud *clouds, size_t count, size_t *starts)
{
    for (size_t i = 0; i < count; i++)
        starts[overlap_of(clouds[i].place[0], grid->size[0]).first]++;
    for (int x = 1; x <= grid->size[0]; x++)
        starts[x] += starts[x - 1];
    uint32_t *order = NEW_ARRAY(uint32_t, count);
    for (size_t i = count; i-- > 0;)
        order[--starts[overlap_of(clouds[i].place[0], grid->size[0]).first]] = (uint32_t)i;
    return order;
}

/* Adds the part of a cloud that lies in the `slice`-th of its planes, which is `x`. */
static inline void add_slice(const Grid *grid, const Footprint *footprint, const Cloud *cloud,
                             int slice, int x, double per_mass, int64_t *sums)
{
    const Overlap y = overlap_of(cloud->place[1], grid->size[1]),
                  z = overlap_of(cloud->place[2], grid->size[2]);
    double mass = cloud->mass * per_mass * overlap_of(cloud->place[0], grid->size[0]).shares[slice];
    int along[WIDTH];
    for (int k = 0; k < WIDTH; k++)
        along[k] = wrapped(z.first + k, grid->size[2]);
    for (int j = 0; j < WIDTH; j++) {
        int64_t *row = sums + slot_of(grid, footprint, x, y.first + j) * (size_t)grid->size[2];
        double part = mass * y.shares[j];
#pragma GCC unroll 4
        for (int k = 0; k < WIDTH; k++)
            row[along[k]] += (int64_t)(part * z.shares[k]);
    }
}

void clouds_assign(Grid *grid, const Cloud *clouds, size_t count, double total_mass)
{
    Footprint footprint = footprint_of(grid, clouds, count, 0);
    size_t length = (size_t)grid->size[2], *starts = NEW_ZEROED(size_t, (size_t)grid->size[0] + 1);
    uint32_t *order = by_plane(grid, clouds, count, starts);
    int64_t *own = NEW_ZEROED(int64_t, footprint.count * length);
#pragma omp parallel for schedule(dynamic)
    for (int x = 0; x < grid->size[0]; x++)
        for (int slice = 0; slice < WIDTH; slice++) {
            int first = wrapped(x - slice, grid->size[0]);
            for (size_t k = starts[first]; k < starts[first + 1]; k++)
                add_slice(grid, &footprint, &clouds[order[k]], slice, x, WHOLE_MASS / total_mass,
                          own);
        }
    free(order);
    free(starts);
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

/* The weights of the STENCIL points around a cloud, for its slope. */
static inline void slope_weights(Quad shares, float weights[STENCIL])
{
    const float near = 2.0F / 3, far = 1.0F / 12;
    const float s[] = {0, 0, 0, 0, shares[0], shares[1], shares[2], shares[3], 0, 0, 0, 0};
#pragma GCC unroll 8
    for (int k = 0; k < STENCIL; k++)
        weights[k] = near * (s[k + 1] - s[k + 3]) + far * (s[k + 4] - s[k]);
}

static inline Quad quad_at(const float *values)
{
    Quad quad;
    memcpy(&quad, values, sizeof quad);
    return quad;
}

static inline float quad_sum(Quad quad)
{
    return (quad[0] + quad[2]) + (quad[1] + quad[3]);
}

/* Each row of `values` begins REACH points early, and is STENCIL points longer than the grid's. */
static GridSample sample_cloud(const Grid *grid, const Footprint *footprint, const Cloud *cloud,
                               const float *values)
{
    const Overlap x = overlap_of(cloud->place[0], grid->size[0]),
                  y = overlap_of(cloud->place[1], grid->size[1]),
                  z = overlap_of(cloud->place[2], grid->size[2]);
    float by_x[STENCIL], by_y[STENCIL], by_z[STENCIL];
    slope_weights(x.shares, by_x);
    slope_weights(y.shares, by_y);
    slope_weights(z.shares, by_z);
    Quad along_x = {0}, along_y = {0}, low = {0}, high = {0};
#pragma GCC unroll 8
    for (int i = 0; i < STENCIL; i++)
#pragma GCC unroll 8
        for (int j = 0; j < STENCIL; j++) {
            bool is_inner_x = i >= REACH && i < REACH + WIDTH,
                 is_inner_y = j >= REACH && j < REACH + WIDTH;
            if (!is_inner_x && !is_inner_y)
                continue;
            const float *row = values + z.first +
                               slot_of(grid, footprint, x.first + i - REACH, y.first + j - REACH) *
                                   (size_t)(grid->size[2] + STENCIL);
            if (is_inner_y)
                along_x += by_x[i] * y.shares[j - REACH] * quad_at(row + REACH);
            if (is_inner_x)
                along_y += x.shares[i - REACH] * by_y[j] * quad_at(row + REACH);
            if (is_inner_x && is_inner_y) {
                low += x.shares[i - REACH] * y.shares[j - REACH] * quad_at(row);
                high += x.shares[i - REACH] * y.shares[j - REACH] * quad_at(row + WIDTH);
            }
        }
    return (GridSample){quad_sum((Quad){low[2], low[3], high[0], high[1]} * z.shares),
                        {quad_sum(along_x * z.shares), quad_sum(along_y * z.shares),
                         quad_sum(low * quad_at(by_z) + high * quad_at(by_z + WIDTH))}};
}

void clouds_sample(Grid *grid, const Cloud *clouds, size_t count, GridSample *samples)
{
    Footprint footprint = footprint_of(grid, clouds, count, REACH);
    size_t size = (size_t)grid->size[2], length = size + STENCIL;
    size_t asked = ranges_total(&footprint.route.incoming);
    float *answers = memory_allocate(asked, length * sizeof *answers);
    for (size_t k = 0; k < asked; k++) {
        const float *row = grid->values + asked_start(grid, &footprint, k);
        float *answer = mempcpy(answers + k * length, row + size - REACH, REACH * sizeof *row);
        memcpy(mempcpy(answer, row, size * sizeof *row), row, (STENCIL - REACH) * sizeof *row);
    }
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
    return sinc * sinc * (sinc * sinc);
}

double cloud_aliased_power(int waves, int size)
{
    double sine = portable_sin_turns(0.5 * waves / size), s = sine * sine;
    return 1 + s * (s * (2.0 / 5 - 4.0 / 315 * s) - 4.0 / 3);
}
