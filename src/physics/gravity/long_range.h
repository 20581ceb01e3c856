/* The part of self-gravity that a mesh finds; physics/gravity/split.h has its shape. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_LONG_RANGE_H
#define ASPHODEL_PHYSICS_GRAVITY_LONG_RANGE_H

#include "engine/simulation.h"
#include "mesh/grid.h"

typedef struct {
    Field acceleration, depth; /* at the last end of a stride; the second is per G */
    Grid grid;
    float *green; /* for each of its modes: from the density contrast to the depth, per density */
} LongRange;

/* mesh_reach, in internal units. */
double long_range_reach(const Simulation *sim);

void long_range_free(LongRange *mesh);

/* Collective, where a stride ends. Sets the fields. `constant` is G, and `mass` that of all. */
void long_range_update(LongRange *mesh, Simulation *sim, double constant, double mass);

/* Collective. The present depths, in a new block; the fields stay as they are. */
float *long_range_depths(LongRange *mesh, Simulation *sim, double mass);

#endif
