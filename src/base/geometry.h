/* Vectors of three doubles. A *.lanes.c file has these names for its own vectors. */
#ifndef ASPHODEL_BASE_GEOMETRY_H
#define ASPHODEL_BASE_GEOMETRY_H

#include <math.h>

static inline double vector_dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline double vector_length(const double vector[3])
{
    return sqrt(vector_dot(vector, vector));
}

static inline void vector_scale(double vector[3], double factor)
{
    for (int axis = 0; axis < 3; axis++)
        vector[axis] *= factor;
}

static inline void vector_cross(const double a[3], const double b[3], double product[3])
{
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        product[axis] = a[next] * b[last] - a[last] * b[next];
    }
}

static inline double longest_side(const double sides[3])
{
    return fmax(sides[0], fmax(sides[1], sides[2]));
}

#endif
