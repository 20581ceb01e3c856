/* With mirrors, a pair kernel also meets the images of its candidates. For *.lanes.c files.
 *
 * An image is never nearer to a target than its original, so the search needs to know nothing of
 * mirrors. A target's images follow its real candidates, mirror by mirror and in the same order. */
#ifndef ASPHODEL_BACKEND_MIRRORS_H
#define ASPHODEL_BACKEND_MIRRORS_H

#include "backend/reach.h"
#include "engine/pairs.h"

/* For searching only, so it may round. */
INLINE Lanes distance_to_face(const Targets *targets, const Place *place, const Face *face)
{
    return lanes_abs(rough_clearance(targets, place, face));
}

/* Like the reach of a search, a little more than the support. */
INLINE Lanes reach_of(const State *state, ImageReach rule, Lanes inverse_support)
{
    return rule.margin * 1.001F / inverse_support + 2 * reach_of_support(&state->box, 0);
}

/* Bit w is set if some target may have a neighbor among the images in face w. */
INLINE unsigned faces_in_reach(const State *state, ImageReach rule, const Targets *targets)
{
    Lanes inverse_support = targets->place.inverse_support;
    for (int round = 0; rule.others_may_reach && round < targets->group->rounds; round++)
        inverse_support = lanes_min(pair_of(targets, round).inverse_support, inverse_support);
    Lanes reach = reach_of(state, rule, inverse_support);
    unsigned bits = 0;
    for (int w = 0; w < state->mirrors.count; w++) {
        const Face *face = &state->mirrors.items[w];
        if (mask_bits(lanes_less(distance_to_face(targets, &targets->place, face), reach)))
            bits |= 1U << w;
    }
    return bits;
}

/* Whether there are images that are mirrored once in each of `face_bits`, all of them `near`. */
INLINE bool faces_make_images(const Faces *faces, unsigned near, unsigned face_bits)
{
    FOR_EACH_BIT (w, face_bits & face_bits >> 1)
        if (faces->items[w].axis == faces->items[w + 1].axis)
            return false;
    return !(face_bits & ~near);
}

/* Whether such an image of the candidate in that round is a candidate too. */
INLINE Mask image_is_near(const State *state, ImageReach rule, const Targets *targets, int round,
                          unsigned face_bits)
{
    const Place other = gather_place(targets->records, candidates_of(targets->group, round));
    const Vector separation = pair_of(targets, round).separation;
    Lanes apart[3] = {separation.x, separation.y, separation.z};
    FOR_EACH_BIT (w, face_bits) {
        const Face *face = &state->mirrors.items[w];
        apart[face->axis] = distance_to_face(targets, &targets->place, face) +
                            distance_to_face(targets, &other, face);
    }
    Lanes inverse_support = targets->place.inverse_support;
    if (rule.others_may_reach)
        inverse_support = lanes_min(other.inverse_support, inverse_support);
    Lanes reach = reach_of(state, rule, inverse_support);
    Vector to_image = {apart[0], apart[1], apart[2]};
    return lanes_less(vector_dot(to_image, to_image), reach * reach) &
           lanes_less(lanes_all((float)round), targets->list_length);
}

INLINE const float *record_at(const Targets *targets, uint32_t offset)
{
    return targets->records + (size_t)offset * GATHER_UNIT;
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

/* Mirrors the position and the velocity in a copy of a candidate's record, for one lane's target.
 */
INLINE Mirror mirror_record(const State *state, const Targets *targets, unsigned lane,
                            unsigned face_bits, float *record)
{
    const float *target = record_at(targets, targets->group->own_offset[lane]);
    Mirror mirror = {{1, 1, 1}, {1, 1, 1}, {0}};
    FOR_EACH_BIT (w, face_bits)
        mirror_in_face(targets, &state->mirrors.items[w], target, record, &mirror);
    return mirror;
}

#endif
