/* The order in which the components of a symmetric 3 x 3 matrix are kept. */
#ifndef ASPHODEL_BASE_SYMMETRIC_H
#define ASPHODEL_BASE_SYMMETRIC_H

#include "base/macros.h"

enum { XX, YY, ZZ, XY, XZ, YZ, SYMMETRIC };

INLINE int symmetric_row(int component)
{
    return (const int[]){0, 1, 2, 0, 0, 1}[component];
}

INLINE int symmetric_column(int component)
{
    return (const int[]){0, 1, 2, 1, 2, 2}[component];
}

#endif
