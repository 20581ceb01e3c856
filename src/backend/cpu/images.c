#include "backend/cpu/images.h"

#include <omp.h>

#include "backend/cpu/sweep.h"

void sweep_with_images(Neighborhood *neighborhood, const Pass *pass, const IndexList *targets)
{
    static GroupWork *const work[ISA_COUNT] = KERNEL(work_with_images);
    int threads = omp_get_max_threads();
    const State *state = neighborhood->state;
    ImageSweep sweep = {.state = state,
                        .pass = pass,
                        .isa = neighborhood->isa,
                        .margin = sweep_margin(state, pass->reach),
                        .others_may_reach =
                            pass->reach == REACH_EITHER && !supports_are_fixed(state),
                        .buffers = NEW_ZEROED(ImageBuffers, threads)};
    sweep_pairs(neighborhood, pass, targets, work[sweep.isa], &sweep);
    for (ImageBuffers *buffers = sweep.buffers; buffers < sweep.buffers + threads; buffers++) {
        LIST_FREE(&buffers->records);
        LIST_FREE(&buffers->scratch);
        LIST_FREE(&buffers->offsets);
    }
    free(sweep.buffers);
}
