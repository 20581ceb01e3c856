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
    Vector separation;
    Lanes distance;
    Lanes mass; /* the candidate's; zero past the end of a list */
    Lanes inverse_support;
} Pair;

/* Target minus candidate; exactly antisymmetric. */
INLINE Vector separation_of(const Targets *targets, const Place *other)
{
    Lanes apart[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        apart[axis] = (lanes_from_int(targets->place.cell[axis] - other->cell[axis]) +
                       (targets->place.fraction[axis] - other->fraction[axis])) *
                      targets->cell[axis];
    return (Vector){apart[0], apart[1], apart[2]};
}

INLINE float widest_cell(const Targets *targets)
{
    return MAX(targets->cell[0], MAX(targets->cell[1], targets->cell[2]));
}

/* Where a support is 2^24 cells or more, their fractions are below the rounding of a float, and a
 * loop can spare itself half of the work. These are the other targets. */
INLINE Mask need_fractions(const Targets *targets)
{
    return lanes_less(lanes_all(0x1p-24F), widest_cell(targets) * targets->place.inverse_support);
}

/* As separation_of where `needs` them, and elsewhere without the fractions. `any_needs` tells the
 * compiler whether there is a lane of the first kind, which changes no bit of the others. */
INLINE Vector quick_separation_of(const Targets *targets, Place other, Mask needs, bool any_needs)
{
    const Place *own = &targets->place;
    if (!any_needs)
        return (Vector){lanes_from_int(own->cell[0] - other.cell[0]) * targets->cell[0],
                        lanes_from_int(own->cell[1] - other.cell[1]) * targets->cell[1],
                        lanes_from_int(own->cell[2] - other.cell[2]) * targets->cell[2]};
    for (int axis = 0; axis < 3; axis++)
        other.fraction[axis] = lanes_select(needs, other.fraction[axis], own->fraction[axis]);
    return separation_of(targets, &other);
}

/* Zero past the end of a list. */
INLINE Lanes listed_mass(const Targets *targets, int round, const Place *other)
{
    return lanes_or_zero(lanes_less(lanes_all((float)round), targets->list_length), other->mass);
}

INLINE Pair pair_of(const Targets *targets, int round)
{
    Place other = gather_place(targets->records, candidates_of(targets->group, round));
    Vector separation = separation_of(targets, &other);
    return (Pair){separation, vector_length(separation), listed_mass(targets, round, &other),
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

/* For a column that the kernel needs only after its loop over the pairs. */
INLINE void prefetch_column(const void *column, const Group *group)
{
    __builtin_prefetch((const float *)column + group->target[0]);
}

INLINE void add_to_column(float *column, const Group *group, Lanes values)
{
    store_column(column, group, load_column(column, group) + values);
}

/* A fused sum that underflows can be a negative zero, and stays one unless a candidate that is no
 * neighbor follows. This takes away that trace of the search. */
INLINE Lanes without_negative_zero(Lanes values)
{
    return values + 0;
}

/* The same for a module's field of one component. */
INLINE Lanes load_field(const State *state, Field field, const Group *group)
{
    return load_column(float_column(state, field, 0), group);
}

INLINE void store_field(const State *state, Field field, const Group *group, Lanes values)
{
    store_column(float_column(state, field, 0), group, without_negative_zero(values));
}

INLINE void store_vector(const State *state, Field field, const Group *group, Vector values)
{
    store_column(float_column(state, field, 0), group, without_negative_zero(values.x));
    store_column(float_column(state, field, 1), group, without_negative_zero(values.y));
    store_column(float_column(state, field, 2), group, without_negative_zero(values.z));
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
