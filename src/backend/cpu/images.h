/* With mirrors, a pair kernel also meets the images of its candidates.
 *
 * An image is never nearer to a target than its original, so the search needs to know nothing of
 * mirrors. A target's images follow its real candidates, mirror by mirror and in the same order. */
#ifndef ASPHODEL_BACKEND_CPU_IMAGES_H
#define ASPHODEL_BACKEND_CPU_IMAGES_H

#include "backend/cpu/neighborhood.h"

/* One thread's; starts as {0}. */
typedef struct {
    LIST_OF(float) records, scratch;
    IndexList offsets;
} ImageBuffers;

typedef struct {
    const State *state;
    const Pass *pass;
    Isa isa;
    float margin;
    bool others_may_reach; /* farther than the target does */
    ImageBuffers *buffers; /* one per thread */
} ImageSweep;

/* Its context is an ImageSweep. */
DECLARE_KERNEL(GroupWork, work_with_images);

/* Collective. */
void sweep_with_images(Neighborhood *neighborhood, const Pass *pass, const IndexList *targets);

#endif
