#include "particles/box.h"

#include <math.h>

double scales_unit(const Scales *scales, int length, int mass, int time)
{
    return ldexp(1, (length + time) * ilogb(scales->length) + mass * ilogb(scales->mass) -
                        time * ilogb(scales->velocity));
}

uint64_t box_encode(const Box *box, int axis, double coordinate)
{
    if (axis >= box->dimension)
        return 0;
    double range = box->range[axis] * box->scales.length;
    double turns = remainder(coordinate - box->origin[axis], range) / range;
    return turns < 0.5 ? (uint64_t)llrint(turns * 0x1p64) : UINT64_C(1) << 63;
}

double box_extent(const Box *box)
{
    double extent = 0;
    for (int axis = 0; axis < box->dimension; axis++)
        extent = fmax(extent, box->range[axis] / (box->periodic[axis] ? 1 : RANGE_IN_EXTENTS));
    return extent;
}

double box_periodic_limit(const Box *box)
{
    double limit = INFINITY;
    for (int axis = 0; axis < box->dimension; axis++)
        if (box->periodic[axis])
            limit = fmin(limit, box->range[axis] / 2);
    return limit;
}
