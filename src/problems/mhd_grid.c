/* The MUSCL-Hancock scheme with the HLLD flux, in sweeps along x and y of alternating order. The
 * divergence of the field is cleaned as in Dedner et al. (2002). */
#include "problems/mhd_grid.h"

#include <math.h>

#include "base/geometry.h"
#include "base/memory.h"
#include "problems/hlld.h"

static const double COURANT = 0.8;
/* What a sweep leaves of the cleaning potential. */
static const double CLEANING_KEPT = 0.9;

typedef struct {
    double gamma, fastest;
    double step; /* over the spacing */
} Sweep;

/* Exchanges x with `axis`. */
static MhdState turned(const MhdState *state, int axis)
{
    MhdState result = *state;
    result.velocity[0] = state->velocity[axis];
    result.velocity[axis] = state->velocity[0];
    result.field[0] = state->field[axis];
    result.field[axis] = state->field[0];
    return result;
}

/* The monotonized central limiter of van Leer (1977). */
static double limited_slope(double before, double after)
{
    double least = MIN(fabs(before), fabs(after)), central = fabs(before + after) / 2;
    return before * after > 0 ? copysign(MIN(2 * least, central), before) : 0;
}

/* The equations of motion, for a state with these slopes along x. */
static MhdState loss_rate(const Sweep *sweep, const MhdState *state, const MhdState *slope)
{
    const double *b = state->field, *dv = slope->velocity, *db = slope->field;
    double v = state->velocity[0], volume = 1 / state->density;
    MhdState rate = {
        .density = v * slope->density + state->density * dv[0],
        .pressure = v * slope->pressure + sweep->gamma * state->pressure * dv[0],
        .velocity = {v * dv[0] + volume * (slope->pressure + b[1] * db[1] + b[2] * db[2])},
        .field = {slope->cleaning},
        .cleaning = sweep->fastest * sweep->fastest * db[0]};
    for (int axis = 1; axis < 3; axis++) {
        rate.velocity[axis] = v * dv[axis] - volume * b[0] * db[axis];
        rate.field[axis] = v * db[axis] + b[axis] * dv[0] - b[0] * dv[axis];
    }
    return rate;
}

/* At the two faces of a cell, half a step on. */
typedef struct {
    MhdState low, high;
} Faces;

static Faces predict(const Sweep *sweep, const MhdState *before, const MhdState *cell,
                     const MhdState *after)
{
    MhdState slope;
    for (int k = 0; k < MHD_VALUES; k++)
        slope.values[k] =
            limited_slope(cell->values[k] - before->values[k], after->values[k] - cell->values[k]);
    MhdState rate = loss_rate(sweep, cell, &slope);
    Faces faces;
    for (int k = 0; k < MHD_VALUES; k++) {
        double middle = cell->values[k] - sweep->step / 2 * rate.values[k];
        faces.low.values[k] = middle - slope.values[k] / 2;
        faces.high.values[k] = middle + slope.values[k] / 2;
    }
    bool is_physical = MIN(faces.low.density, faces.high.density) > 0 &&
                       MIN(faces.low.pressure, faces.high.pressure) > 0;
    return is_physical ? faces : (Faces){*cell, *cell};
}

static Conserved face_flux(const Sweep *sweep, MhdState left, MhdState right)
{
    double c = sweep->fastest;
    double normal = (left.field[0] + right.field[0] - (right.cleaning - left.cleaning) / c) / 2;
    double cleaning = (left.cleaning + right.cleaning - (right.field[0] - left.field[0]) * c) / 2;
    left.field[0] = right.field[0] = normal;
    Conserved flux = hlld_flux(&left, &right, sweep->gamma);
    flux.field[0] = cleaning;
    flux.cleaning = c * c * normal;
    return flux;
}

/* Advances the `count` cells that lie `stride` apart along `axis`. */
static void sweep_line(const Sweep *sweep, MhdState *cells, int count, size_t stride, int axis)
{
    enum { GHOSTS = 2 };
    MhdState *padded = NEW_ARRAY(MhdState, (size_t)count + 2 * GHOSTS), *line = padded + GHOSTS;
    for (int i = -GHOSTS; i < count + GHOSTS; i++)
        line[i] = turned(&cells[(size_t)((i + count) % count) * stride], axis);
    Faces faces = predict(sweep, &line[-1], &line[0], &line[1]);
    Conserved in = face_flux(sweep, predict(sweep, &line[-2], &line[-1], &line[0]).high, faces.low);
    for (int i = 0; i < count; i++) {
        Faces next = predict(sweep, &line[i], &line[i + 1], &line[i + 2]);
        Conserved out = face_flux(sweep, faces.high, next.low);
        Conserved amounts = mhd_conserved(&line[i], sweep->gamma);
        for (int k = 0; k < MHD_VALUES; k++)
            amounts.values[k] += sweep->step * (in.values[k] - out.values[k]);
        amounts.cleaning *= CLEANING_KEPT;
        MhdState state = mhd_primitive(&amounts, sweep->gamma);
        cells[(size_t)i * stride] = turned(&state, axis);
        faces = next;
        in = out;
    }
    free(padded);
}

static void sweep_grid(const Sweep *sweep, MhdGrid *grid, int axis)
{
    const size_t strides[2] = {1, (size_t)grid->cells[0]};
    int count = grid->cells[axis], lines = count > 1 ? grid->cells[!axis] : 0;
#pragma omp parallel for if (lines > 1)
    for (int line = 0; line < lines; line++)
        sweep_line(sweep, &grid->states[(size_t)line * strides[!axis]], count, strides[axis], axis);
}

static double fastest_signal(const MhdGrid *grid)
{
    double fastest = 0;
    for (int i = 0; i < grid->cells[0] * grid->cells[1]; i++)
        for (int axis = 0; axis < 2 && grid->cells[axis] > 1; axis++) {
            MhdState state = turned(&grid->states[i], axis);
            fastest = MAX(fabs(state.velocity[0]) + mhd_fast_speed(&state, grid->gamma), fastest);
        }
    return fastest;
}

void mhd_grid_solve(MhdGrid *grid, MhdSolution start, double age)
{
    grid->states = NEW_ARRAY(MhdState, (size_t)grid->cells[0] * (size_t)grid->cells[1]);
    for (int y = 0; y < grid->cells[1]; y++)
        for (int x = 0; x < grid->cells[0]; x++)
            grid->states[y * grid->cells[0] + x] = start.at(
                start.context, (double[3]){(x + 0.5) * grid->spacing, (y + 0.5) * grid->spacing});
    double left = age / grid->spacing;
    for (int first = 0; left > 0; first = !first) {
        double fastest = fastest_signal(grid);
        Sweep sweep = {grid->gamma, fastest, fmin(COURANT / fastest, left)};
        sweep_grid(&sweep, grid, first);
        sweep_grid(&sweep, grid, !first);
        left -= sweep.step;
    }
}

static MhdState interpolate(const void *context, const double position[3])
{
    const MhdGrid *grid = context;
    MhdState result = {0};
    for (int corner = 0; corner < 4; corner++) {
        int index[2];
        double weight = 1;
        for (int axis = 0; axis < 2; axis++) {
            double place = position[axis] / grid->spacing - 0.5;
            double cell = floor(place) + (corner >> axis & 1);
            weight *= 1 - fabs(place - cell);
            index[axis] = (int)(cell - grid->cells[axis] * floor(cell / grid->cells[axis]));
        }
        const MhdState *state = &grid->states[index[1] * grid->cells[0] + index[0]];
        for (int k = 0; k < MHD_VALUES; k++)
            result.values[k] += weight * state->values[k];
    }
    return result;
}

MhdSolution mhd_grid_solution(const MhdGrid *grid)
{
    return (MhdSolution){interpolate, grid};
}
