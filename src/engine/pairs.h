/* How a pair kernel reads its neighbors and writes to its targets; for *.lanes.c files.
 *
 * Each lane of a pair loop is one target, and adds up its own candidates one after the other in
 * global order. Those that are no neighbors add exactly zero. So the sums are those of a plain
 * loop over all particles, on any instruction set. */
#ifndef ASPHODEL_ENGINE_PAIRS_H
#define ASPHODEL_ENGINE_PAIRS_H

#include "base/lanes.h"
#include "engine/field_record.h"

/* The first eight floats of a record. */
typedef struct {
    IntLanes cell[3];
    Lanes mass;
    Lanes fraction[3];
    Lanes inverse_support;
} Place;

INLINE Place gather_place(const float *records, const uint32_t *offsets)
{
    Lanes f[8];
    lanes_gather8(records, offsets, f);
    return (Place){
        {(IntLanes)f[0], (IntLanes)f[1], (IntLanes)f[2]}, f[3], {f[4], f[5], f[6]}, f[7]};
}

INLINE Vector gather_velocity(const float *records, const uint32_t *offsets)
{
    Lanes f[4];
    lanes_gather4(records + RECORD_VELOCITY, offsets, f);
    return (Vector){f[0], f[1], f[2]};
}

/* From a record of plan_record: the components [first, first + 4) of its fields, counted through
 * all of them. `first` is a multiple of 4. */
INLINE void gather_fields(const float *records, const uint32_t *offsets, int first, Lanes values[4])
{
    lanes_gather4(records + RECORD_FIELDS + first, offsets, values);
}

/* The targets of a pair loop. */
typedef struct {
    const Group *group;
    const float *records;
    Place place;
    Lanes list_length;
    float cell[3];
} Targets;

INLINE Targets targets_of(const State *state, const Group *group)
{
    const Box *box = &state->box;
    return (Targets){group,
                     group->records,
                     gather_place(group->records, group->own_offset),
                     lanes_from_int(lanes_load_int(group->list_length)),
                     {box_cell(box, 0), box_cell(box, 1), box_cell(box, 2)}};
}

/* Negative behind the face, and good only to a cell. `place` may be that of the candidates. */
INLINE Lanes rough_clearance(const Targets *targets, const Place *place, const Face *face)
{
    IntLanes cells = place->cell[face->axis] - (uint32_t)(face->position >> 32);
    return lanes_from_int(cells) * ((float)face->inward * targets->cell[face->axis]);
}

INLINE const uint32_t *candidates_of(const Group *group, int round)
{
    return group->offsets + (size_t)round * LANES;
}

/* Each target with one of its candidates. */
typedef struct {
    Vector separation; /* target minus candidate; exactly antisymmetric */
    Lanes distance;
    Lanes mass; /* the candidate's; zero past the end of a list */
    Lanes inverse_support;
} Pair;

INLINE Pair pair_of(const Targets *targets, int round)
{
    Place other = gather_place(targets->records, candidates_of(targets->group, round));
    Lanes apart[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        apart[axis] = (lanes_from_int(targets->place.cell[axis] - other.cell[axis]) +
                       (targets->place.fraction[axis] - other.fraction[axis])) *
                      targets->cell[axis];
    Vector separation = {apart[0], apart[1], apart[2]};
    Mask listed = lanes_less(lanes_all((float)round), targets->list_length);
    return (Pair){separation, vector_length(separation), lanes_or_zero(listed, other.mass),
                  other.inverse_support};
}

/* 1 / r, and 0 for a particle with itself. */
INLINE Lanes inverse_distance(Lanes distance)
{
    return lanes_or_zero(lanes_less(lanes_all(0), distance), 1 / distance);
}

/* The one exact test: whether either support holds the other particle. */
INLINE Mask are_neighbors(const Targets *targets, const Pair *pair)
{
    Lanes inverse_support = lanes_min(targets->place.inverse_support, pair->inverse_support);
    return lanes_less(pair->distance * inverse_support, lanes_all(1));
}

/* The targets' values in a column of floats, or of packed words, whose bits are kept as they are.
 */
INLINE Lanes load_column(const void *column, const Group *group)
{
    const float *items = column;
    if (group->consecutive)
        return lanes_load(items + group->target[0]);
    float values[LANES];
    for (int l = 0; l < LANES; l++)
        memcpy(&values[l], items + group->target[l], sizeof(float));
    return lanes_load(values);
}

INLINE void store_column(void *column, const Group *group, Lanes values)
{
    float *items = column;
    if (group->consecutive) {
        lanes_store(items + group->target[0], values);
        return;
    }
    for (int l = 0; l < group->count; l++) {
        float value = values[l];
        memcpy(items + group->target[l], &value, sizeof value);
    }
}

INLINE void add_to_column(float *column, const Group *group, Lanes values)
{
    store_column(column, group, load_column(column, group) + values);
}

/* The same for a module's field of one component. */
INLINE Lanes load_field(const State *state, Field field, const Group *group)
{
    return load_column(float_column(state, field, 0), group);
}

INLINE void store_field(const State *state, Field field, const Group *group, Lanes values)
{
    store_column(float_column(state, field, 0), group, values);
}

INLINE void store_vector(const State *state, Field field, const Group *group, Vector values)
{
    store_column(float_column(state, field, 0), group, values.x);
    store_column(float_column(state, field, 1), group, values.y);
    store_column(float_column(state, field, 2), group, values.z);
}

INLINE void add_acceleration(const State *state, const Group *group, Vector acceleration)
{
    add_to_column(state->particles.next_acceleration[0], group, acceleration.x);
    add_to_column(state->particles.next_acceleration[1], group, acceleration.y);
    add_to_column(state->particles.next_acceleration[2], group, acceleration.z);
}

INLINE void limit_steps(const State *state, const Group *group, Lanes steps, int criterion)
{
    for (int l = 0; l < group->count; l++)
        limit_step(&state->particles, group->target[l], steps[l], criterion);
}

INLINE Lanes times_since_update(const State *state, const Group *group)
{
    float elapsed[LANES];
    for (int l = 0; l < LANES; l++)
        elapsed[l] = (float)time_since_update(state, group->target[l]);
    return lanes_load(elapsed);
}

#endif
