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

bool boundary_is_solid(const Params *params, int axis, int side)
{
    WallKind kind = boundary_wall(params->box.boundaries[axis], side);
    return kind == WALL_REFLECTING ? params->box.wall_pressure : kind != WALL_NONE;
}

bool boundaries_enclose(const Params *params, int axes)
{
    for (int axis = 0; axis < axes; axis++)
        for (int side = 0; side < WALL_SIDES; side++)
            if (params->box.boundaries[axis] != BOUNDARY_PERIODIC &&
                !boundary_is_solid(params, axis, side))
                return false;
    return true;
}

bool boundaries_include(const Params *params, WallKind kind)
{
    for (int axis = 0; axis < params->kernel.dim; axis++)
        for (int side = 0; side < WALL_SIDES; side++)
            if (boundary_wall(params->box.boundaries[axis], side) == kind)
                return true;
    return false;
}
