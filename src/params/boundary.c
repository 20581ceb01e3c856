#include "params/boundary.h"

#include "base/memory.h"
#include "params/row.h"

static const WallKind walls_of[][WALL_SIDES] = {
    [BOUNDARY_REFLECTING] = {WALL_REFLECTING, WALL_REFLECTING},
    [BOUNDARY_REFLECTING_LOW] = {WALL_REFLECTING, WALL_NONE},
    [BOUNDARY_REFLECTING_HIGH] = {WALL_NONE, WALL_REFLECTING},
    [BOUNDARY_FREE_SLIP] = {WALL_FREE_SLIP, WALL_FREE_SLIP},
    [BOUNDARY_FREE_SLIP_LOW] = {WALL_FREE_SLIP, WALL_NONE},
    [BOUNDARY_FREE_SLIP_HIGH] = {WALL_NONE, WALL_FREE_SLIP},
    [BOUNDARY_NO_SLIP] = {WALL_NO_SLIP, WALL_NO_SLIP},
    [BOUNDARY_NO_SLIP_LOW] = {WALL_NO_SLIP, WALL_NONE},
    [BOUNDARY_NO_SLIP_HIGH] = {WALL_NONE, WALL_NO_SLIP},
    [BOUNDARY_OUTFLOW] = {WALL_OUTFLOW, WALL_OUTFLOW},
    [BOUNDARY_OUTFLOW_LOW] = {WALL_OUTFLOW, WALL_NONE},
    [BOUNDARY_OUTFLOW_HIGH] = {WALL_NONE, WALL_OUTFLOW},
    [BOUNDARY_REFLECTING_OUTFLOW] = {WALL_REFLECTING, WALL_OUTFLOW},
    [BOUNDARY_FREE_SLIP_OUTFLOW] = {WALL_FREE_SLIP, WALL_OUTFLOW},
    [BOUNDARY_NO_SLIP_OUTFLOW] = {WALL_NO_SLIP, WALL_OUTFLOW},
    [BOUNDARY_OUTFLOW_REFLECTING] = {WALL_OUTFLOW, WALL_REFLECTING},
    [BOUNDARY_OUTFLOW_FREE_SLIP] = {WALL_OUTFLOW, WALL_FREE_SLIP},
    [BOUNDARY_OUTFLOW_NO_SLIP] = {WALL_OUTFLOW, WALL_NO_SLIP},
};

WallKind boundary_wall(Boundary boundary, int side)
{
    return walls_of[boundary][side];
}

Boundary boundary_with_walls(const WallKind walls[WALL_SIDES])
{
    for (size_t b = BOUNDARY_REFLECTING; b < COUNT_OF(walls_of); b++)
        if (walls_of[b][WALL_LOW] == walls[WALL_LOW] && walls_of[b][WALL_HIGH] == walls[WALL_HIGH])
            return (Boundary)b;
    return BOUNDARY_OPEN;
}

const char *boundary_name(Boundary boundary)
{
    return row_named("box.boundaries")->choices[boundary];
}

bool boundaries_include(const Params *params, unsigned kinds)
{
    for (int axis = 0; axis < params->dimension; axis++)
        for (int side = 0; side < WALL_SIDES; side++)
            if (kinds >> boundary_wall(params->box.boundaries[axis], side) & 1)
                return true;
    return false;
}
