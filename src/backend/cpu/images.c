#include "backend/cpu/images.h"

#include <omp.h>

void wall_images_sweep(Neighborhood *neighborhood, Isa isa, const IndexList *targets, bool mutual,
                       ImageSweep sweep)
{
    int threads = omp_get_max_threads();
    sweep.buffers = NEW_ZEROED(ImageBuffers, threads);
    neighborhood_sweep(neighborhood, targets, sweep.margin, mutual,
                       ISA_PICK(isa, image_loop)->work_with_images, &sweep);
    for (ImageBuffers *buffers = sweep.buffers; buffers < sweep.buffers + threads; buffers++) {
        LIST_FREE(&buffers->records);
        LIST_FREE(&buffers->scratch);
        LIST_FREE(&buffers->offsets);
    }
    free(sweep.buffers);
}
