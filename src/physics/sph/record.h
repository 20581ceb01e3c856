/* What a particle tells its neighbors, and how a pair loop reads it; for *.lanes.c files.
 *
 * Each lane of a pair loop is one target, and adds up its own candidates one after the other in
 * global order. Those that are no neighbors add exactly zero. So the sums are those of a plain
 * scalar loop over all particles, on any instruction set. */
#ifndef ASPHODEL_PHYSICS_SPH_RECORD_H
#define ASPHODEL_PHYSICS_SPH_RECORD_H

#include "base/lanes.h"
#include "physics/sph/hydro.h"

/* The floats with which every scheme's record starts. */
enum {
    RECORD_CELL = 0, /* three integers: the upper halves of the position */
    RECORD_MASS = 3,
    RECORD_FRACTION = 4, /* three: where in its cell */
    RECORD_INVERSE_SUPPORT = 7,
    RECORD_VELOCITY = 8, /* three */
    RECORD_DENSITY = 11,
    RECORD_SOUND_SPEED = 12,
    RECORD_TICKS_LEFT = 13, /* of its step */
    RECORD_COMMON = 14
};

/* The records of a leaf before they are transposed: one row for each float. */
typedef float RecordRow[LEAF_SIZE];

/* Predicted too, for a scheme's own rows. */
typedef struct {
    double elapsed[LEAF_SIZE];
    RecordRow energy, pressure;
} Prediction;

/* At the end of its step, a particle feels the viscosity of a predicted velocity, which lacks the
 * term of the jerk. Neighbors on shorter steps must see the same offset all along. Otherwise they
 * do not get back what the particle loses, and a turning cloud is braked. */
INLINE void even_out_velocities(const State *state, size_t first, const double *elapsed,
                                RecordRow *restrict rows)
{
    const Particles *particles = &state->particles;
    _Alignas(CACHE_LINE) RecordRow lag;
#pragma omp simd
    for (size_t k = 0; k < LEAF_SIZE; k++) {
        double left = rows[RECORD_TICKS_LEFT][k] * state->clock.tick;
        lag[k] = (float)(left * (elapsed[k] + left / 2));
    }
    for (int axis = 0; axis < 3; axis++)
#pragma omp simd
        for (size_t k = 0; k < LEAF_SIZE; k++)
            rows[RECORD_VELOCITY + axis][k] -= particles->jerk[axis][first + k] * lag[k];
}

/* Fills the Leaf and the common rows. */
INLINE void describe_common(const Hydro *hydro, size_t index, Leaf *restrict leaf,
                            RecordRow *restrict rows, Prediction *restrict prediction)
{
    const State *restrict state = hydro->state;
    const Particles *particles = &state->particles;
    size_t first = index * LEAF_SIZE;
#pragma omp simd
    for (size_t k = 0; k < LEAF_SIZE; k++) {
        size_t i = first + k;
        double elapsed = prediction->elapsed[k] = time_since_update(state, i);
        float support = predict_support(state, i, time_since_density(state, i));
        rows[RECORD_INVERSE_SUPPORT][k] = 1 / support;
        leaf->reach[k] = reach_of_support(&state->box, support);
        rows[RECORD_MASS][k] = particles->mass[i];
        rows[RECORD_DENSITY][k] = predict_density(particles, i, time_since_density(state, i));
        rows[RECORD_TICKS_LEFT][k] =
            (float)ticks_as_double(particles->step_end[i] - state->clock.now);
        prediction->energy[k] = (float)predict_energy(state, i, elapsed);
    }
    eos_evaluate_leaf(&hydro->eos, rows[RECORD_DENSITY], prediction->energy, prediction->pressure,
                      rows[RECORD_SOUND_SPEED]);
    FOR_EACH_BIT (k, ~gas_in_leaf(particles, index) & ((1U << LEAF_SIZE) - 1))
        leaf->reach[k] = -1;

    for (int axis = 0; axis < 3; axis++) {
        double resolution = box_resolution(&state->box, axis);
#pragma omp simd
        for (size_t k = 0; k < LEAF_SIZE; k++) {
            double elapsed = prediction->elapsed[k];
            uint64_t position = predict_position(particles, axis, first + k, elapsed, resolution);
            leaf->cell[axis][k] = (uint32_t)(position >> 32);
            rows[RECORD_FRACTION + axis][k] = fraction_of_cell(position);
            rows[RECORD_VELOCITY + axis][k] =
                (float)predict_velocity(particles, axis, first + k, elapsed);
        }
        memcpy(rows[RECORD_CELL + axis], leaf->cell[axis], sizeof(RecordRow));
    }
    if (particles->groups & FIELDS_JERK)
        even_out_velocities(state, first, prediction->elapsed, rows);
}

INLINE void store_records(RecordRow *rows, size_t record_floats, float *records)
{
    uint32_t row_offsets[LANES];
    lanes_store(row_offsets, (Lanes)(lanes_count_up() * (LEAF_SIZE / GATHER_UNIT)));
    for (size_t next = 0; next < record_floats; next += LANES)
        for (size_t first = 0; first < LEAF_SIZE; first += 8) {
            size_t row = MIN(next, record_floats - LANES);
            Lanes pieces[8];
            lanes_gather8(&rows[row][first], row_offsets, pieces);
#pragma GCC unroll 8
            for (size_t k = 0; k < 8; k++)
                lanes_store(records + (first + k) * record_floats + row, pieces[k]);
        }
}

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

/* The second eight. */
typedef struct {
    Vector velocity;
    Lanes density, sound_speed, ticks_left;
    Lanes own[2]; /* the scheme's */
} Flow;

INLINE Flow gather_flow(const float *records, const uint32_t *offsets)
{
    Lanes f[8];
    lanes_gather8(records + RECORD_VELOCITY, offsets, f);
    return (Flow){{f[0], f[1], f[2]}, f[3], f[4], f[5], {f[6], f[7]}};
}

INLINE Vector gather_velocity(const float *records, const uint32_t *offsets)
{
    Lanes f[4];
    lanes_gather4(records + RECORD_VELOCITY, offsets, f);
    return (Vector){f[0], f[1], f[2]};
}

/* The targets of a pair loop. */
typedef struct {
    const Group *group;
    const float *records;
    Place place;
    Lanes list_length;
    float cell[3];
} Targets;

INLINE Targets targets_of(const Neighborhood *neighborhood, const Group *group)
{
    const Box *box = &neighborhood->state->box;
    const float *records = group->records ? group->records : neighborhood->records.items;
    return (Targets){group,
                     records,
                     gather_place(records, group->own_offset),
                     lanes_from_int(lanes_load_int(group->list_length)),
                     {box_cell(box, 0), box_cell(box, 1), box_cell(box, 2)}};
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

/* The targets' values of a field of floats, or of packed words, whose bits are kept as they are. */
INLINE Lanes load_field(const void *field, const Group *group)
{
    const float *items = field;
    if (group->consecutive)
        return lanes_load(items + group->target[0]);
    float values[LANES];
    for (int l = 0; l < LANES; l++)
        memcpy(&values[l], items + group->target[l], sizeof(float));
    return lanes_load(values);
}

INLINE void store_field(void *field, const Group *group, Lanes values)
{
    float *items = field;
    if (group->consecutive) {
        lanes_store(items + group->target[0], values);
        return;
    }
    for (int l = 0; l < group->count; l++) {
        float value = values[l];
        memcpy(items + group->target[l], &value, sizeof value);
    }
}

INLINE void add_to_field(float *field, const Group *group, Lanes values)
{
    store_field(field, group, load_field(field, group) + values);
}

INLINE void store_vector(float *const fields[3], const Group *group, Vector values)
{
    store_field(fields[0], group, values.x);
    store_field(fields[1], group, values.y);
    store_field(fields[2], group, values.z);
}

INLINE void limit_steps(Particles *particles, const Group *group, Lanes steps, Criterion criterion)
{
    for (int l = 0; l < group->count; l++)
        limit_step(particles, group->target[l], steps[l], criterion);
}

/* f P / rho^2 */
INLINE float pressure_term(float grad_h, float pressure, float density)
{
    return grad_h * (pressure / density) / density;
}

#endif
