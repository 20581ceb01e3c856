#include "physics/gravity/adaptive.h"

#include "physics/sph/kernel_shape.h"
#include "physics/sph/record.h"

/* The scheme's records may be longer; only this much of them is written and read. */
enum { SOFTENING_TERM = RECORD_COMMON, ADAPTIVE_FLOATS = RECORD_COMMON + 2 };

static void describe(const void *context, size_t index, Leaf *leaf, float *records)
{
    const Hydro *hydro = context;
    _Alignas(CACHE_LINE) RecordRow rows[ADAPTIVE_FLOATS] = {{0}};
    Prediction prediction;
    describe_common(hydro, index, leaf, rows, &prediction);
    memcpy(rows[SOFTENING_TERM], hydro->state->particles.softening_term + index * LEAF_SIZE,
           sizeof(RecordRow));
    float packed[LEAF_SIZE][ADAPTIVE_FLOATS];
    store_records(rows, ADAPTIVE_FLOATS, *packed);
    for (size_t k = 0; k < LEAF_SIZE; k++)
        memcpy(records + k * hydro->neighborhood->record_floats, packed[k], sizeof packed[k]);
}

static void accelerate(const void *context, const Group *group)
{
    const Hydro *hydro = context;
    const Kernel kernel = hydro->kernel;
    const Targets targets = targets_of(hydro->neighborhood, group);
    const Lanes own = gather_flow(targets.records, group->own_offset).own[0];
    Vector sum = {{0}, {0}, {0}};
    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(&targets, round);
        Lanes other = gather_flow(targets.records, candidates_of(group, round)).own[0];
        Lanes push = own * kernel_slope(&kernel, pair.distance, targets.place.inverse_support) +
                     other * kernel_slope(&kernel, pair.distance, pair.inverse_support);
        sum = vector_add_scaled(sum, pair.mass * (push * inverse_distance(pair.distance)),
                                pair.separation);
    }
    Particles *particles = &hydro->state->particles;
    add_to_field(particles->next_acceleration[0], group, sum.x);
    add_to_field(particles->next_acceleration[1], group, sum.y);
    add_to_field(particles->next_acceleration[2], group, sum.z);
}

const AdaptiveLoop LANES_NAME(adaptive_loop) = {describe, accelerate};
