/* Between particles and a Grid, by clouds in cells (Hockney & Eastwood 1981). The points of the
 * grid are the centers of its cells, so a lattice of particles seldom sits on the cloud's kink. */
#ifndef ASPHODEL_MESH_CLOUD_H
#define ASPHODEL_MESH_CLOUD_H

#include "mesh/grid.h"

typedef struct {
    uint32_t place[3]; /* in 2^-32 of the box */
    float mass;
} Cloud;

/* Collective. Sets the values to the density over its mean, less 1. `total_mass` is that of the
 * clouds of all ranks. Masses add up as integers, so their order changes no bit. */
void clouds_assign(Grid *grid, const Cloud *clouds, size_t count, double total_mass);

typedef struct {
    float value;
    float slope[3]; /* per cell, by differences of fourth order */
} GridSample;

/* Collective. The mean of the values over each cloud. The grid has at least six points a side. */
void clouds_sample(Grid *grid, const Cloud *clouds, size_t count, GridSample *samples);

/* What one assignment or one sampling multiplies a mode by, for one axis of `size` points. */
double cloud_window(int waves, int size);

#endif
