/* The walls that a value of box.boundaries stands for. */
#ifndef ASPHODEL_PARAMS_BOUNDARY_H
#define ASPHODEL_PARAMS_BOUNDARY_H

#include "params/params.h"

/* Snapshots hold these numbers. */
typedef enum { WALL_NONE, WALL_REFLECTING, WALL_FREE_SLIP, WALL_NO_SLIP } WallKind;
enum { WALL_LOW, WALL_HIGH, WALL_SIDES };

WallKind boundary_wall(Boundary boundary, int side);

/* Open if no value has these walls. */
Boundary boundary_with_walls(const WallKind walls[WALL_SIDES]);

const char *boundary_name(Boundary boundary);

/* Whether a wall stands there that bears pressure, through mirror images of the fluid. */
bool boundary_is_solid(const Params *params, int axis, int side);

/* Whether a fluid at rest stays so at both ends of each of the first `axes` axes. */
bool boundaries_enclose(const Params *params, int axes);

/* Whether any wall of the run is of this kind. */
bool boundaries_include(const Params *params, WallKind kind);

#endif
