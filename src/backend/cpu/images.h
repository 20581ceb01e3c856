/* Solid walls: a pair loop also meets the mirror images of its candidates.
 *
 * An image is never nearer to a target than its original, so the search needs to know nothing of
 * walls. A target's images follow its real candidates, mirror by mirror and in the same order. */
#ifndef ASPHODEL_BACKEND_CPU_IMAGES_H
#define ASPHODEL_BACKEND_CPU_IMAGES_H

#include "backend/cpu/neighborhood.h"
#include "physics/walls/walls.h"

/* How an image differs from its original. */
typedef struct {
    float sign[3];      /* -1 along each mirrored axis, otherwise 1 */
    float slip_sign[3]; /* the same, without the no-slip walls */
    float shift[3];     /* from the original to the image */
} Mirror;

static inline void mirror_vector(const Mirror *mirror, float vector[3])
{
    for (int axis = 0; axis < 3; axis++)
        vector[axis] *= mirror->sign[axis];
}

/* Completes the record of an image, whose position and velocity are already mirrored. */
typedef void RecordMirror(const void *context, const Mirror *mirror, float *record);

/* One thread's; starts as {0}. */
typedef struct {
    LIST_OF(float) records, scratch;
    IndexList offsets;
} ImageBuffers;

typedef struct {
    const Neighborhood *neighborhood;
    const Walls *walls;
    float margin;
    bool others_may_reach; /* farther than the target does */
    RecordMirror *mirror;  /* or NULL */
    GroupWork *work;
    const void *context;   /* of both */
    ImageBuffers *buffers; /* one per thread */
} ImageSweep;

typedef struct {
    GroupWork *work_with_images; /* its context is an ImageSweep */
} ImageLoop;

ISA_DECLARE(ImageLoop, image_loop);

/* Collective. neighborhood_sweep, with images. Needs all of `sweep` but its buffers. */
void wall_images_sweep(Neighborhood *neighborhood, Isa isa, const IndexList *targets, bool mutual,
                       ImageSweep sweep);

#endif
