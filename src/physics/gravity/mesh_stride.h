#ifndef ASPHODEL_PHYSICS_GRAVITY_MESH_STRIDE_H
#define ASPHODEL_PHYSICS_GRAVITY_MESH_STRIDE_H

#include "engine/simulation.h"

/* Collective, after the kick that ends a stride. How long the mesh lets the next one be. */
double mesh_longest_stride(Simulation *sim);

#endif
