/* Whether a periodic box has a mesh, how fine it is, and how far it leaves gravity to the tree. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_MESH_SIZE_H
#define ASPHODEL_PHYSICS_GRAVITY_MESH_SIZE_H

#include "engine/module.h"

/* Suggests and checks gravity.mesh. */
bool mesh_size_resolve(const ResolveContext *run, Error *error);

/* The cells along each axis. */
void mesh_shape(const Params *params, int size[3]);

/* The distance beyond which the mesh does all; 0 in a run without one. */
double mesh_reach(const Params *params);

#endif
