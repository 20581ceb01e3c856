/* A periodic grid of numbers and its Fourier transform, shared out in planes. Every plane goes
 * through the same transform whoever holds it, so no bit depends on the ranks or the threads. */
#ifndef ASPHODEL_MESH_GRID_H
#define ASPHODEL_MESH_GRID_H

#include <fftw3.h>

#include "base/exchange.h"

/* Along one axis. Beyond it, the table of a grid's rows alone takes over 256 MB on each rank. */
enum { MOST_GRID_SIZE = 8192 };

typedef struct {
    Exchange *exchange;
    int size[3];
    int z_modes;       /* size[2] / 2 + 1; the others follow from the values being real */
    Span planes;       /* the x of this rank's values */
    Span waves;        /* the y of its modes */
    float *values;     /* [planes.count][size[1]][size[2]] */
    float (*modes)[2]; /* [size[0]][waves.count][z_modes], the real part first */
    fftwf_plan plane_forward, plane_backward, across_forward, across_backward;
} Grid;

/* `exchange` must outlive it. Neither the values nor the modes are set. */
Grid grid_create(Exchange *exchange, const int size[3]);
/* Takes {0}. */
void grid_free(Grid *grid);

/* The smallest even size of at least `least` that has no prime factor beyond 5. */
int grid_fast_size(int least);

int grid_owner_of_plane(const Grid *grid, int x);

/* Collective. Sets each mode to the sum of value exp(-i k x) over all points. */
void grid_forward(Grid *grid);
/* Collective. Sets each value to the sum of mode exp(i k x) over all modes, and spoils those. */
void grid_backward(Grid *grid);

static inline size_t grid_value_count(const Grid *grid)
{
    return (size_t)grid->planes.count * (size_t)grid->size[1] * (size_t)grid->size[2];
}

/* A row is the z_modes modes that share their x and y. */
static inline size_t grid_mode_rows(const Grid *grid)
{
    return (size_t)grid->size[0] * (size_t)grid->waves.count;
}

/* Of a row of modes: how many waves fit the box along x and y, from -size / 2 + 1 to size / 2. */
static inline void grid_waves_of_row(const Grid *grid, size_t row, int waves[2])
{
    waves[0] = (int)(row / (size_t)grid->waves.count);
    waves[1] = (int)(row % (size_t)grid->waves.count + (size_t)grid->waves.first);
    for (int axis = 0; axis < 2; axis++)
        waves[axis] -= waves[axis] > grid->size[axis] / 2 ? grid->size[axis] : 0;
}

#endif
