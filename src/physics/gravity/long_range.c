#include "physics/gravity/long_range.h"

#include "base/portable_math.h"
#include "mesh/cloud.h"
#include "physics/gravity/mesh_size.h"

double long_range_reach(const Simulation *sim)
{
    return mesh_reach(sim->params) / sim->state.box.scales.length;
}

void long_range_free(LongRange *mesh)
{
    grid_free(&mesh->grid);
    free(mesh->green);
    mesh->green = NULL;
}

/* The Fourier transform of the cloud, 945 j_4(x) / x^4 at x = k reach. */
static double cloud_transform(double x)
{
    const double series_below = 2;
    double s = x * x;
    if (x < series_below) {
        double sum = 0, term = 1;
        for (int n = 1; n <= 10; term *= -s / (2 * n * (2 * n + 9)), n++)
            sum += term;
        return sum;
    }
    double turns = x / (2 * M_PI);
    return 945 *
           ((105 + s * (s - 45)) * portable_sin_turns(turns) +
            x * (10 * s - 105) * portable_cos_turns(turns)) /
           (s * s * s * s * x);
}

/* What the mesh does to one wave along one axis. */
typedef struct {
    double wavenumber;
    double difference; /* what the differences of clouds_sample take for it */
    double window;     /* of assigning and sampling, over the square of its sum over all aliases */
} Response;

static Response *responses_along(int size, double side)
{
    Response *responses = NEW_ARRAY(Response, (size_t)size / 2 + 1);
    for (int waves = 0; waves <= size / 2; waves++) {
        double turns = (double)waves / size, window = cloud_window(waves, size);
        double aliased = cloud_aliased_power(waves, size);
        responses[waves] = (Response){
            2 * M_PI * waves / side,
            (8 * portable_sin_turns(turns) - portable_sin_turns(2 * turns)) / 6 * size / side,
            window * window / (aliased * aliased)};
    }
    return responses;
}

/* That which makes the mean square error of a pair's force least (Hockney & Eastwood 1981). */
static double optimal_green(const Response along[3], double reach)
{
    double k_k = 0, k_d = 0, d_d = 0, window = 1;
    for (int axis = 0; axis < 3; axis++) {
        k_k += along[axis].wavenumber * along[axis].wavenumber;
        k_d += along[axis].wavenumber * along[axis].difference;
        d_d += along[axis].difference * along[axis].difference;
        window *= along[axis].window;
    }
    return d_d > 1e-12 * k_k
               ? 4 * M_PI * cloud_transform(sqrt(k_k) * reach) / k_k * window * k_d / d_d
               : 0;
}

static void create_grid(LongRange *mesh, Simulation *sim)
{
    int size[3];
    mesh_shape(sim->params, size);
    Grid *grid = &mesh->grid;
    *grid = grid_create(&sim->domain.exchange, size);
    Response *along[3];
    for (int axis = 0; axis < 3; axis++)
        along[axis] = responses_along(size[axis], sim->state.box.range[axis]);
    size_t length = (size_t)grid->z_modes;
    double reach = long_range_reach(sim), points = (double)size[0] * size[1] * size[2];
    mesh->green = NEW_ARRAY(float, grid_mode_rows(grid) * length);
#pragma omp parallel for
    for (size_t row = 0; row < grid_mode_rows(grid); row++) {
        int waves[2];
        grid_waves_of_row(grid, row, waves);
        for (size_t z = 0; z < length; z++) {
            const Response mode[3] = {along[0][abs(waves[0])], along[1][abs(waves[1])],
                                      along[2][z]};
            mesh->green[row * length + z] = (float)(optimal_green(mode, reach) / points);
        }
    }
    for (int axis = 0; axis < 3; axis++)
        free(along[axis]);
}

static Cloud *present_clouds(const State *state)
{
    const Particles *particles = &state->particles;
    Cloud *clouds = NEW_ARRAY(Cloud, particles->count);
    const double resolution[3] = {box_resolution(&state->box, 0), box_resolution(&state->box, 1),
                                  box_resolution(&state->box, 2)};
#pragma omp parallel for
    for (size_t i = 0; i < particles->count; i++) {
        double elapsed = time_since_update(state, i);
        for (int axis = 0; axis < 3; axis++)
            clouds[i].place[axis] =
                (uint32_t)(predict_position(particles, axis, i, elapsed, resolution[axis]) >> 32);
        clouds[i].mass = particles->mass[i];
    }
    return clouds;
}

/* Collective. The depth at each particle and its gradient, per G, in a new block. As with Ewald's
 * sum, the tree's part and this together have a mean of zero, and leave the particle itself out. */
static GridSample *solve(LongRange *mesh, Simulation *sim, double mass)
{
    if (!mesh->green)
        create_grid(mesh, sim);
    Grid *grid = &mesh->grid;
    size_t count = sim->state.particles.count;
    Cloud *clouds = present_clouds(&sim->state);
    clouds_assign(grid, clouds, count, mass);
    grid_forward(grid);
#pragma omp parallel for
    for (size_t k = 0; k < grid_mode_rows(grid) * (size_t)grid->z_modes; k++) {
        grid->modes[k][0] *= mesh->green[k];
        grid->modes[k][1] *= mesh->green[k];
    }
    grid_backward(grid);
    GridSample *samples = NEW_ARRAY(GridSample, count);
    clouds_sample(grid, clouds, count, samples);

    const double *side = sim->state.box.range;
    double reach = long_range_reach(sim), density = mass / (side[0] * side[1] * side[2]);
    double mean_of_tree = 2 * M_PI / 11 * reach * reach, center_of_cloud = 315. / 128 / reach;
    const double per_cell[3] = {density * grid->size[0] / side[0],
                                density * grid->size[1] / side[1],
                                density * grid->size[2] / side[2]};
#pragma omp parallel for
    for (size_t i = 0; i < count; i++) {
        samples[i].value =
            (float)(density * (samples[i].value - mean_of_tree) - clouds[i].mass * center_of_cloud);
        for (int axis = 0; axis < 3; axis++)
            samples[i].slope[axis] = (float)(samples[i].slope[axis] * per_cell[axis]);
    }
    free(clouds);
    return samples;
}

void long_range_update(LongRange *mesh, Simulation *sim, double constant, double mass)
{
    const State *state = &sim->state;
    const IndexList *active = &sim->active.all;
    GridSample *samples = solve(mesh, sim, mass);
#pragma omp parallel for
    for (size_t k = 0; k < active->count; k++) {
        size_t i = active->items[k];
        float_column(state, mesh->depth, 0)[i] = samples[i].value;
        for (int axis = 0; axis < 3; axis++)
            float_column(state, mesh->acceleration, axis)[i] =
                (float)(constant * samples[i].slope[axis]);
    }
    free(samples);
}

float *long_range_depths(LongRange *mesh, Simulation *sim, double mass)
{
    GridSample *samples = solve(mesh, sim, mass);
    float *depths = NEW_ARRAY(float, sim->state.particles.count);
    for (size_t i = 0; i < sim->state.particles.count; i++)
        depths[i] = samples[i].value;
    free(samples);
    return depths;
}
