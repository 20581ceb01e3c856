#include "backend/cpu/images.h"

#include <omp.h>

#include "backend/mirrors.h"

/* A group, while its lists are copied to a thread's buffers and extended there. */
typedef struct {
    const ImageSweep *sweep;
    ImageBuffers *buffers;
    Targets targets;
    size_t record_floats;
    uint32_t own_offset[LANES], list_length[LANES];
    int rounds;
} Extension;

INLINE void copy_floats(float *restrict copy, const float *restrict original, size_t count)
{
    enum { LEAST = 16, PIECE = 8 };
    memcpy(copy, original, LEAST * sizeof(float));
    for (size_t k = LEAST; k < count; k += PIECE)
        memcpy(copy + k, original + k, PIECE * sizeof(float));
}

/* Returns the offset of the copy. The room is reserved. */
INLINE uint32_t copy_record(Extension *extension, uint32_t offset)
{
    ImageBuffers *buffers = extension->buffers;
    size_t first = buffers->records.count;
    copy_floats(buffers->records.items + first, record_at(&extension->targets, offset),
                extension->record_floats);
    buffers->records.count += extension->record_floats;
    return (uint32_t)(first / GATHER_UNIT);
}

/* For one more candidate of each candidate. */
INLINE void reserve_copies(Extension *extension)
{
    ImageBuffers *buffers = extension->buffers;
    size_t rounds = (size_t)extension->targets.group->rounds;
    LIST_RESERVE(&buffers->records,
                 buffers->records.count + (rounds + 1) * LANES * extension->record_floats);
    LIST_RESERVE(&buffers->offsets, ((size_t)extension->rounds + rounds) * LANES);
}

INLINE void copy_lists(Extension *extension)
{
    const Group *group = extension->targets.group;
    extension->buffers->records.count = 0;
    reserve_copies(extension);
    for (int l = 0; l < LANES; l++) {
        extension->own_offset[l] = copy_record(extension, group->own_offset[l]);
        extension->list_length[l] = group->list_length[l];
    }
    /* In locals, so that no copy has to wait for the one before. */
    const Targets targets = extension->targets;
    const size_t floats = extension->record_floats, count = (size_t)group->rounds * LANES;
    const uint32_t *originals = group->offsets;
    uint32_t *offsets = extension->buffers->offsets.items;
    float *records = extension->buffers->records.items;
    for (size_t k = 0; k < count; k++) {
        size_t first = (LANES + k) * floats;
        copy_floats(records + first, record_at(&targets, originals[k]), floats);
        offsets[k] = (uint32_t)(first / GATHER_UNIT);
    }
    extension->buffers->records.count += count * floats;
    extension->rounds = group->rounds;
}

INLINE void add_image(Extension *extension, unsigned face_bits, unsigned lane, uint32_t original)
{
    const ImageSweep *sweep = extension->sweep;
    const Targets *targets = &extension->targets;
    uint32_t *offsets = extension->buffers->offsets.items;
    if (extension->list_length[lane] == (uint32_t)extension->rounds)
        memcpy(offsets + (size_t)extension->rounds++ * LANES, extension->own_offset,
               sizeof extension->own_offset);
    uint32_t offset = copy_record(extension, original);
    offsets[extension->list_length[lane]++ * LANES + lane] = offset;

    float *record = extension->buffers->records.items + (size_t)offset * GATHER_UNIT;
    const Mirror mirror = mirror_record(sweep->state, targets, lane, face_bits, record);
    const Record *kind = sweep->pass->record;
    if (kind->mirror[sweep->isa])
        kind->mirror[sweep->isa](kind->constants.data, &mirror, record);
}

/* The images that are mirrored once in each of `face_bits`. */
INLINE void add_images(Extension *extension, unsigned face_bits)
{
    const ImageSweep *sweep = extension->sweep;
    const Targets *targets = &extension->targets;
    reserve_copies(extension);
    for (int round = 0; round < targets->group->rounds; round++) {
        const uint32_t *candidates = candidates_of(targets->group, round);
        Mask near = image_is_near(sweep->state, sweep->reach, targets, round, face_bits);
        FOR_EACH_BIT (lane, mask_bits(near))
            add_image(extension, face_bits, lane, candidates[lane]);
    }
}

void LANES_NAME(work_with_images)(const void *context, const Group *group)
{
    const ImageSweep *sweep = context;
    Extension extension = {.sweep = sweep,
                           .buffers = &sweep->buffers[omp_get_thread_num()],
                           .targets = targets_of(sweep->state, group),
                           .record_floats = sweep->pass->record->floats};
    unsigned near = faces_in_reach(sweep->state, sweep->reach, &extension.targets);
    if (!near) {
        sweep->pass->pairs[sweep->isa](sweep->state, sweep->pass->constants.data, group);
        return;
    }
    copy_lists(&extension);
    for (unsigned face_bits = 1; face_bits <= near; face_bits++)
        if (faces_make_images(&sweep->state->mirrors, near, face_bits))
            add_images(&extension, face_bits);

    ImageBuffers *buffers = extension.buffers;
    LIST_RESERVE(&buffers->scratch, (size_t)extension.rounds * SCRATCH_PER_ROUND * LANES);
    Group extended = *group;
    extended.records = buffers->records.items;
    extended.has_images = true;
    extended.own_offset = extension.own_offset;
    extended.list_length = extension.list_length;
    extended.offsets = buffers->offsets.items;
    extended.rounds = extension.rounds;
    extended.scratch = buffers->scratch.items;
    sweep->pass->pairs[sweep->isa](sweep->state, sweep->pass->constants.data, &extended);
}
