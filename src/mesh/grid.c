#include "mesh/grid.h"

#include <string.h>

/* Timing the candidates, or vector instructions, would let the plan differ between nodes. In single
 * precision, the last bits of the C library's sines do not reach the result. */
static const unsigned ONE_PLAN_EVERYWHERE = FFTW_ESTIMATE | FFTW_UNALIGNED | FFTW_NO_SIMD;

static size_t row_bytes(const Grid *grid)
{
    return (size_t)grid->z_modes * sizeof(fftwf_complex);
}

/* Room for the modes of one plane of x or of y. */
static fftwf_complex *new_sheet(const Grid *grid)
{
    return memory_allocate((size_t)MAX(grid->size[0], grid->size[1]), row_bytes(grid));
}

static fftwf_plan plan_across(const Grid *grid, fftwf_complex *sheet, int sign)
{
    return fftwf_plan_many_dft(1, grid->size, grid->z_modes, sheet, NULL, grid->z_modes, 1, sheet,
                               NULL, grid->z_modes, 1, sign, ONE_PLAN_EVERYWHERE);
}

Grid grid_create(Exchange *exchange, const int size[3])
{
    Grid grid = {.exchange = exchange,
                 .size = {size[0], size[1], size[2]},
                 .z_modes = size[2] / 2 + 1,
                 .planes = span_share(size[0], exchange->rank, exchange->size),
                 .waves = span_share(size[1], exchange->rank, exchange->size)};
    grid.values = NEW_ARRAY(float, grid_value_count(&grid));
    grid.modes = memory_allocate(grid_mode_rows(&grid), row_bytes(&grid));
    float *plane = NEW_ARRAY(float, (size_t)size[1] * (size_t)size[2]);
    fftwf_complex *sheet = new_sheet(&grid);
    grid.plane_forward = fftwf_plan_dft_r2c_2d(size[1], size[2], plane, sheet, ONE_PLAN_EVERYWHERE);
    grid.plane_backward =
        fftwf_plan_dft_c2r_2d(size[1], size[2], sheet, plane, ONE_PLAN_EVERYWHERE);
    grid.across_forward = plan_across(&grid, sheet, FFTW_FORWARD);
    grid.across_backward = plan_across(&grid, sheet, FFTW_BACKWARD);
    free(sheet);
    free(plane);
    return grid;
}

void grid_free(Grid *grid)
{
    const fftwf_plan plans[] = {grid->plane_forward, grid->plane_backward, grid->across_forward,
                                grid->across_backward};
    for (size_t k = 0; k < COUNT_OF(plans) && grid->values; k++)
        fftwf_destroy_plan(plans[k]);
    free(grid->values);
    free(grid->modes);
    *grid = (Grid){0};
}

int grid_fast_size(int least)
{
    for (int size = MAX(least + least % 2, 2);; size += 2) {
        int rest = size;
        for (int prime = 2; prime <= 5; prime++)
            while (rest % prime == 0)
                rest /= prime;
        if (rest == 1)
            return size;
    }
}

int grid_owner_of_plane(const Grid *grid, int x)
{
    int low = 0, high = grid->exchange->size - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (span_share(grid->size[0], middle, grid->exchange->size).first <= x)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* In rows of modes, from the owners of the planes of x to those of the planes of y. */
static Route transposition(const Grid *grid)
{
    Route route = {0};
    for (int rank = 0, ranks = grid->exchange->size; rank < ranks; rank++) {
        int64_t out = grid->planes.count * span_share(grid->size[1], rank, ranks).count;
        int64_t in = grid->waves.count * span_share(grid->size[0], rank, ranks).count;
        if (out > 0)
            ranges_append(&route.outgoing, rank, (size_t)out);
        if (in > 0)
            ranges_append(&route.incoming, rank, (size_t)in);
    }
    return route;
}

static void send_rows(Grid *grid, Route route, const void *outgoing, void *incoming)
{
    Transfer transfer = {0};
    transfer_start(grid->exchange, &route, outgoing, incoming, row_bytes(grid), &transfer);
    transfer_finish(&transfer);
}

/* Between the values and the `parcels`, which hold the rows for one rank after the other. */
static void transform_planes(Grid *grid, const MessageRanges *ranges, char *parcels, bool forward)
{
    size_t planes = (size_t)grid->planes.count;
#pragma omp parallel
    {
        fftwf_complex *sheet = new_sheet(grid);
#pragma omp for schedule(dynamic)
        for (size_t x = 0; x < planes; x++) {
            float *plane = grid->values + x * (size_t)grid->size[1] * (size_t)grid->size[2];
            if (forward)
                fftwf_execute_dft_r2c(grid->plane_forward, plane, sheet);
            char *piece = (char *)sheet;
            for (size_t k = 0; k < ranges->count; k++) {
                size_t bytes = ranges->items[k].count / planes * row_bytes(grid);
                char *parcel = parcels + ranges->items[k].first * row_bytes(grid) + x * bytes;
                memcpy(forward ? parcel : piece, forward ? piece : parcel, bytes);
                piece += bytes;
            }
            if (!forward)
                fftwf_execute_dft_c2r(grid->plane_backward, sheet, plane);
        }
        free(sheet);
    }
}

static void transform_across(Grid *grid, fftwf_plan plan)
{
    size_t waves = (size_t)grid->waves.count, row = (size_t)grid->z_modes;
#pragma omp parallel
    {
        fftwf_complex *sheet = new_sheet(grid);
#pragma omp for schedule(dynamic)
        for (size_t y = 0; y < waves; y++) {
            for (size_t x = 0; x < (size_t)grid->size[0]; x++)
                memcpy(sheet + x * row, grid->modes + (x * waves + y) * row, row_bytes(grid));
            fftwf_execute_dft(plan, sheet, sheet);
            for (size_t x = 0; x < (size_t)grid->size[0]; x++)
                memcpy(grid->modes + (x * waves + y) * row, sheet + x * row, row_bytes(grid));
        }
        free(sheet);
    }
}

void grid_forward(Grid *grid)
{
    Route route = transposition(grid);
    char *parcels = memory_allocate(ranges_total(&route.outgoing), row_bytes(grid));
    transform_planes(grid, &route.outgoing, parcels, true);
    send_rows(grid, route, parcels, grid->modes);
    free(parcels);
    route_free(&route);
    transform_across(grid, grid->across_forward);
}

void grid_backward(Grid *grid)
{
    transform_across(grid, grid->across_backward);
    Route route = transposition(grid);
    char *parcels = memory_allocate(ranges_total(&route.outgoing), row_bytes(grid));
    send_rows(grid, route_reversed(&route), grid->modes, parcels);
    transform_planes(grid, &route.outgoing, parcels, false);
    free(parcels);
    route_free(&route);
}
