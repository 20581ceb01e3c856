/* All carriers but that of pairs. */
#include "backend/gpu/carriers.h"

void carry_ThreadKernel(AnyKernel *kernel, const State *state, const void *constants,
                        const void *job, size_t thread)
{
    (void)job;
    ((ThreadKernel *)kernel)(state, constants, thread);
}

void carry_ParticleKernel(AnyKernel *kernel, const State *state, const void *constants,
                          const void *job, size_t thread)
{
    ((ParticleKernel *)kernel)(state, constants, selected(job, thread));
}

void carry_RunKernel(AnyKernel *kernel, const State *state, const void *constants, const void *job,
                     size_t thread)
{
    ((RunKernel *)kernel)(state, constants, selected(job, thread), 1);
}

void carry_LeafKernel(AnyKernel *kernel, const State *state, const void *constants, const void *job,
                      size_t thread)
{
    const LeafJob *leaves = job;
    ((LeafKernel *)kernel)(state, constants, thread, leaves->values + thread * leaves->width);
}

void carry_PackKernel(AnyKernel *kernel, const State *state, const void *constants, const void *job,
                      size_t thread)
{
    const PackJob *pack = job;
    const SearchSpace *space = &pack->space;
    uint8_t *status = &space->status[thread];
    if (pack->packs_all ? *status == LEAF_PACKED : *status != LEAF_WANTED)
        return;
    ((PackKernel *)kernel)(state, constants, thread, &space->leaves[thread],
                           space->records + thread * LEAF_SIZE * space->floats);
    *status = LEAF_PACKED;
}

void carry_MirrorKernel(AnyKernel *kernel, const State *state, const void *constants,
                        const void *job, size_t thread)
{
    (void)state;
    const MirrorJob *images = job;
    ((MirrorKernel *)kernel)(constants, &images->mirrors[thread],
                             images->records + thread * images->floats);
}
