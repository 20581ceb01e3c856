#include "backend/cpu/images.h"

#include <omp.h>

#include "backend/cpu/sweep.h"

void sweep_with_images(Neighborhood *neighborhood, const Pass *pass, const IndexList *targets)
{
    static GroupWork *const work[ISA_COUNT] = {ISA_COPIES(work_with_images)};
    int threads = omp_get_max_threads();
    const State *state = neighborhood->state;
    ImageSweep sweep = {.state = state,
                        .pass = pass,
                        .isa = neighborhood->isa,
                        .reach = image_reach(state, pass->reach),
                        .buffers = NEW_ZEROED(ImageBuffers, threads)};
    sweep_pairs(neighborhood, pass, targets, work[sweep.isa], &sweep);
    for (ImageBuffers *buffers = sweep.buffers; buffers < sweep.buffers + threads; buffers++) {
        LIST_FREE(&buffers->records);
        LIST_FREE(&buffers->scratch);
        LIST_FREE(&buffers->offsets);
    }
    free(sweep.buffers);
}
