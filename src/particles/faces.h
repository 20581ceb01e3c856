/* Planes that stand at the ends of an axis. To the Box, such an axis is an open one. */
#ifndef ASPHODEL_PARTICLES_FACES_H
#define ASPHODEL_PARTICLES_FACES_H

#include "particles/box.h"

typedef struct {
    int axis;
    int inward; /* 1 at the low end of the axis, -1 at the high end */
    uint64_t position;
    bool no_slip; /* as a mirror, it also reverses the velocity along itself */
} Face;

/* Ordered by axis, the low face first. */
typedef struct {
    int count;
    Face items[6];
} Faces;

/* In steps of a position; negative behind the face. */
static inline int64_t face_clearance(const Face *face, uint64_t position)
{
    return face->inward * (int64_t)(position - face->position);
}

#endif
