#include "backend/cpu/images.h"

#include <omp.h>

#include "engine/pairs.h"

/* A group, while its lists are copied to a thread's buffers and extended there. */
typedef struct {
    const ImageSweep *sweep;
    ImageBuffers *buffers;
    Targets targets;
    size_t record_floats;
    uint32_t own_offset[LANES], list_length[LANES];
    int rounds;
} Extension;

/* For searching only, so it may round. */
INLINE Lanes distance_to_face(const Targets *targets, const Place *place, const Face *face)
{
    return lanes_abs(rough_clearance(targets, place, face));
}

/* Like the reach of a search, a little more than the support. */
INLINE Lanes reach_of(const ImageSweep *sweep, Lanes inverse_support)
{
    return sweep->margin * 1.001F / inverse_support + 2 * reach_of_support(&sweep->state->box, 0);
}

/* Bit w is set if some target may have a neighbor among the images in face w. */
INLINE unsigned faces_in_reach(const ImageSweep *sweep, const Targets *targets)
{
    Lanes inverse_support = targets->place.inverse_support;
    for (int round = 0; sweep->others_may_reach && round < targets->group->rounds; round++)
        inverse_support = lanes_min(pair_of(targets, round).inverse_support, inverse_support);
    Lanes reach = reach_of(sweep, inverse_support);
    unsigned bits = 0;
    for (int w = 0; w < sweep->state->mirrors.count; w++) {
        const Face *face = &sweep->state->mirrors.items[w];
        if (mask_bits(lanes_less(distance_to_face(targets, &targets->place, face), reach)))
            bits |= 1U << w;
    }
    return bits;
}

INLINE const float *record_at(const Targets *targets, uint32_t offset)
{
    return targets->records + (size_t)offset * GATHER_UNIT;
}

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

INLINE uint64_t record_position(const float *record, int axis)
{
    uint32_t cell;
    memcpy(&cell, &record[RECORD_CELL + axis], sizeof cell);
    return (uint64_t)cell << 32 | (uint64_t)(int64_t)(record[RECORD_FRACTION + axis] * 0x1p32F);
}

/* A particle that is behind the face until its step ends counts as having changed places with its
 * image. So the image is always on the side of the face where the target is not. */
INLINE void mirror_in_face(const Targets *targets, const Face *face, const float *target,
                           float *record, Mirror *mirror)
{
    int axis = face->axis;
    uint64_t position = record_position(record, axis);
    if ((face_clearance(face, position) < 0) !=
        (face_clearance(face, record_position(target, axis)) < 0))
        return;
    uint64_t image = 2 * face->position - position;
    uint32_t cell = (uint32_t)(image >> 32);
    memcpy(&record[RECORD_CELL + axis], &cell, sizeof cell);
    record[RECORD_FRACTION + axis] = fraction_of_cell(image);
    mirror->shift[axis] = (float)(int64_t)(image - position) * 0x1p-32F * targets->cell[axis];
    mirror->sign[axis] = -1;
    mirror->slip_sign[axis] = face->no_slip ? 1 : -1;
    for (int k = 0; k < 3; k++)
        if (k == axis || face->no_slip)
            record[RECORD_VELOCITY + k] = -record[RECORD_VELOCITY + k];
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
    const float *target = record_at(targets, targets->group->own_offset[lane]);
    Mirror mirror = {{1, 1, 1}, {1, 1, 1}, {0}};
    FOR_EACH_BIT (w, face_bits)
        mirror_in_face(targets, &sweep->state->mirrors.items[w], target, record, &mirror);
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
        const Place other = gather_place(targets->records, candidates);
        const Vector separation = pair_of(targets, round).separation;
        Lanes apart[3] = {separation.x, separation.y, separation.z};
        FOR_EACH_BIT (w, face_bits) {
            const Face *face = &sweep->state->mirrors.items[w];
            apart[face->axis] = distance_to_face(targets, &targets->place, face) +
                                distance_to_face(targets, &other, face);
        }
        Lanes inverse_support = targets->place.inverse_support;
        if (sweep->others_may_reach)
            inverse_support = lanes_min(other.inverse_support, inverse_support);
        Lanes reach = reach_of(sweep, inverse_support);
        Vector to_image = {apart[0], apart[1], apart[2]};
        Mask near = lanes_less(vector_dot(to_image, to_image), reach * reach) &
                    lanes_less(lanes_all((float)round), targets->list_length);
        FOR_EACH_BIT (lane, mask_bits(near))
            add_image(extension, face_bits, lane, candidates[lane]);
    }
}

static bool has_opposite_faces(const Faces *faces, unsigned face_bits)
{
    FOR_EACH_BIT (w, face_bits & face_bits >> 1)
        if (faces->items[w].axis == faces->items[w + 1].axis)
            return true;
    return false;
}

void LANES_NAME(work_with_images)(const void *context, const Group *group)
{
    const ImageSweep *sweep = context;
    Extension extension = {.sweep = sweep,
                           .buffers = &sweep->buffers[omp_get_thread_num()],
                           .targets = targets_of(sweep->state, group),
                           .record_floats = sweep->pass->record->floats};
    unsigned near = faces_in_reach(sweep, &extension.targets);
    if (!near) {
        sweep->pass->pairs[sweep->isa](sweep->state, sweep->pass->constants.data, group);
        return;
    }
    copy_lists(&extension);
    for (unsigned face_bits = 1; face_bits <= near; face_bits++)
        if (!(face_bits & ~near) && !has_opposite_faces(&sweep->state->mirrors, face_bits))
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
