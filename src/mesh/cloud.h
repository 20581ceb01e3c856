/* Between particles and a Grid. Each particle is a cloud in the shape of a cubic B-spline, four
 * cells wide along each axis (Hockney & Eastwood 1981). A box one cell wide, as in cloud-in-cell,
 * would let a lattice of particles beat with the grid. The grid's points are its cells' centers. */
#ifndef ASPHODEL_MESH_CLOUD_H
#define ASPHODEL_MESH_CLOUD_H

#include "mesh/grid.h"

typedef struct {
    uint32_t place[3]; /* in 2^-32 of the box */
    float mass;
} Cloud;

/* Collective. Sets the values to the density over its mean, less 1. `total_mass` is that of the
 * clouds of all ranks. Masses add up as integers, so their order changes no bit. The grid has at
 * least two points a side. */
void clouds_assign(Grid *grid, const Cloud *clouds, size_t count, double total_mass);

typedef struct {
    float value;
    float slope[3]; /* per cell, by differences of fourth order */
} GridSample;

/* Collective. The mean of the values over each cloud. The grid has at least eight points a side. */
void clouds_sample(Grid *grid, const Cloud *clouds, size_t count, GridSample *samples);

/* What one assignment or one sampling multiplies a mode by, for one axis of `size` points. */
double cloud_window(int waves, int size);
/* The sum of the square of that over the mode and all its aliases. */
double cloud_aliased_power(int waves, int size);

#endif
