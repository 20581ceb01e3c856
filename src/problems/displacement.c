/* The grid's axes are z, y and x, so that its values have the order of a block's sites. */
#include "problems/displacement.h"

#include "mesh/grid.h"
#include "problems/expanding.h"
#include "problems/realization.h"

typedef struct {
    Grid grid;
    /* The modes of the linear overdensity, and of the source of the second order. */
    float (*first)[2], (*second)[2];
} Fields;

static size_t mode_count(const Grid *grid)
{
    return grid_mode_rows(grid) * (size_t)grid->z_modes;
}

/* Gives a mode's waves along x, y and z, and returns the sum of their squares; or 0 at the Nyquist
 * wavenumber, where a lattice cannot hold a wave's phase. */
static int waves_of_mode(const Grid *grid, size_t mode, int waves[3])
{
    int across[2], squares = 0;
    grid_waves_of_row(grid, mode / (size_t)grid->z_modes, across);
    waves[0] = (int)(mode % (size_t)grid->z_modes);
    waves[1] = across[1];
    waves[2] = across[0];
    for (int axis = 0; axis < 3; axis++) {
        if (2 * waves[axis] == grid->size[0])
            return 0;
        squares += waves[axis] * waves[axis];
    }
    return squares;
}

static void store(float mode[2], Complex value, double factor)
{
    mode[0] = (float)(factor * value.real);
    mode[1] = (float)(factor * value.imaginary);
}

static void draw_first_order(Fields *fields, const Realization *field)
{
    int half = fields->grid.size[0] / 2, most_squares = 3 * half * half;
    double *amplitudes = NEW_ZEROED(double, (size_t)most_squares + 1);
#pragma omp parallel for
    for (int squares = 1; squares <= most_squares; squares++)
        amplitudes[squares] = realization_amplitude(field, squares);
#pragma omp parallel for
    for (size_t mode = 0; mode < mode_count(&fields->grid); mode++) {
        int waves[3], squares = waves_of_mode(&fields->grid, mode, waves);
        if (squares > 0)
            store(fields->first[mode], realization_noise(field, waves), amplitudes[squares]);
    }
    free(amplitudes);
}

/* Sets the values to a second derivative of the potential whose Laplacian is the overdensity. */
static void find_tide(Fields *fields, int i, int j)
{
    Grid *grid = &fields->grid;
#pragma omp parallel for
    for (size_t mode = 0; mode < mode_count(grid); mode++) {
        int waves[3], squares = waves_of_mode(grid, mode, waves);
        store(grid->modes[mode], (Complex){fields->first[mode][0], fields->first[mode][1]},
              squares > 0 ? (double)waves[i] * waves[j] / squares : 0);
    }
    grid_backward(grid);
}

/* The source is the sum of the tidal tensor's principal minors. */
static void find_second_order(Fields *fields)
{
    Grid *grid = &fields->grid;
    size_t count = grid_value_count(grid);
    float *source = NEW_ZEROED(float, count), *trace = NEW_ZEROED(float, count);
    for (int i = 0; i < 3; i++)
        for (int j = i; j < 3; j++) {
            find_tide(fields, i, j);
#pragma omp parallel for
            for (size_t point = 0; point < count; point++) {
                float tide = grid->values[point];
                source[point] += tide * (i == j ? trace[point] : -tide);
                trace[point] += i == j ? tide : 0;
            }
        }
    double points = (double)grid->size[0] * grid->size[1] * grid->size[2];
    for (size_t point = 0; point < count; point++)
        grid->values[point] = (float)(source[point] / points);
    free(source);
    free(trace);
    grid_forward(grid);
    fields->second = memory_allocate(mode_count(grid), sizeof *fields->second);
    memcpy(fields->second, grid->modes, mode_count(grid) * sizeof *fields->second);
}

/* Sets the values to a component of the flow that converges at the weighted sum of both orders, in
 * box sizes. They are those at points that are `shift` boxes beyond the grid's, along each axis. */
static void find_flow(Fields *fields, const double weights[2], int axis, double shift)
{
    Grid *grid = &fields->grid;
#pragma omp parallel for
    for (size_t mode = 0; mode < mode_count(grid); mode++) {
        int waves[3], squares = waves_of_mode(grid, mode, waves);
        const float *first = fields->first[mode], *second = fields->second[mode];
        Complex times_i = {-(weights[0] * first[1] + weights[1] * second[1]),
                           weights[0] * first[0] + weights[1] * second[0]};
        store(grid->modes[mode], complex_turned(times_i, shift * (waves[0] + waves[1] + waves[2])),
              squares > 0 ? waves[axis] / (2 * M_PI * squares) : 0);
    }
    grid_backward(grid);
}

static Span overlap(Span a, Span b)
{
    int64_t first = MAX(a.first, b.first);
    return (Span){first, MAX(MIN(a.first + a.count, b.first + b.count) - first, 0)};
}

/* Collective. From the owners of the values to those of the block's `sites`, among `total`. */
static Route route_to_sites(const Grid *grid, Span sites, int64_t total)
{
    Span held = {sites.first + grid->planes.first * grid->size[1] * grid->size[2],
                 (int64_t)grid_value_count(grid)};
    Route route = {0};
    for (int rank = 0; rank < grid->exchange->size; rank++) {
        int64_t count = overlap(held, span_share(total, rank, grid->exchange->size)).count;
        if (count > 0)
            ranges_append(&route.outgoing, rank, (size_t)count);
    }
    route_announce(grid->exchange, &route);
    return route;
}

static void displace_block(Fields *fields, const ProblemScene *scene, int b, ParticleSet *set)
{
    const Params *params = scene->params;
    const Block *block = &scene->layout.blocks[b];
    Grid *grid = &fields->grid;
    Span sites = {scene->block_ends[b] - block_count(block), block_count(block)};
    Span share = comm_share(grid->exchange->comm, scene->count), mine = overlap(sites, share);
    Route route = route_to_sites(grid, sites, scene->count);
    Growth growth = cosmology_growth(universe_of(params), params->time.start);
    double side = params->box.size[0], first_site[3];
    block_site(block, 0, first_site);
    const struct {
        double (*vectors)[3];
        double unit, weights[2];
    } parts[] = {{set->position, side, {growth.first, -growth.second}},
                 {set->velocity,
                  side * expanding_speed(params, params->time.start),
                  {growth.first * growth.first_rate, -growth.second * growth.second_rate}}};
    for (size_t p = 0; p < COUNT_OF(parts); p++)
        for (int axis = 0; axis < 3; axis++) {
            find_flow(fields, parts[p].weights, axis, first_site[0] / side);
            float *flow = route_send(grid->exchange, &route, grid->values, sizeof *flow);
            for (int64_t k = 0; k < mine.count; k++)
                parts[p].vectors[mine.first - share.first + k][axis] += parts[p].unit * flow[k];
            free(flow);
        }
    route_free(&route);
}

void displace_lattices(MPI_Comm comm, const ProblemScene *scene, ParticleSet *set)
{
    MPI_Comm own;
    MPI_Comm_dup(comm, &own);
    Exchange exchange = exchange_create(own, (size_t)scene->params->parallel.message_bytes);
    int size = (int)scene->layout.blocks[0].cells[0];
    Fields fields = {.grid = grid_create(&exchange, (int[]){size, size, size})};
    fields.first = memory_zeroed(mode_count(&fields.grid), sizeof *fields.first);
    Realization field = realization_of(scene->params);
    draw_first_order(&fields, &field);
    find_second_order(&fields);
    for (int b = 0; b < scene->layout.block_count; b++)
        displace_block(&fields, scene, b, set);
    free(fields.first);
    free(fields.second);
    grid_free(&fields.grid);
    MPI_Comm_free(&own);
}
