/* The walls that a value of box.boundaries stands for. */
#ifndef ASPHODEL_PARAMS_BOUNDARY_H
#define ASPHODEL_PARAMS_BOUNDARY_H

#include "params/params.h"

/* What stands at a face of the box. Snapshots hold these numbers. */
typedef enum { WALL_NONE, WALL_REFLECTING, WALL_FREE_SLIP, WALL_NO_SLIP, WALL_OUTFLOW } WallKind;
enum { WALL_LOW, WALL_HIGH, WALL_SIDES };

WallKind boundary_wall(Boundary boundary, int side);

/* Open if no value has these walls. */
Boundary boundary_with_walls(const WallKind walls[WALL_SIDES]);

const char *boundary_name(Boundary boundary);

/* Whether any wall of the run has its kind's bit set in `kinds`. */
bool boundaries_include(const Params *params, unsigned kinds);

#endif
