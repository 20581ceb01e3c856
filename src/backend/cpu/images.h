/* A sweep that adds the images of backend/mirrors.h to each group. */
#ifndef ASPHODEL_BACKEND_CPU_IMAGES_H
#define ASPHODEL_BACKEND_CPU_IMAGES_H

#include "backend/cpu/neighborhood.h"
#include "backend/reach.h"

/* One thread's; starts as {0}. */
typedef struct {
    LIST_OF(float) records, scratch;
    IndexList offsets;
} ImageBuffers;

typedef struct {
    const State *state;
    const Pass *pass;
    Isa isa;
    ImageReach reach;
    ImageBuffers *buffers; /* one per thread */
} ImageSweep;

/* Its context is an ImageSweep. */
DECLARE_KERNEL(GroupWork, work_with_images);

/* Collective. */
void sweep_with_images(Neighborhood *neighborhood, const Pass *pass, const IndexList *targets);

#endif
