#include "physics/sinks/sinks.h"

#include <inttypes.h>

#include "base/geometry.h"
#include "base/log.h"
#include "engine/statistics.h"
#include "physics/gravity/wells.h"

void sinks_give_slot(Sinks *sinks, const Box *box, size_t index)
{
    Sink *sink = sink_at(sinks, index);
    /* Without gas, a sink needs no radius. */
    double core = fmax(CERTAIN_SHARE * sink->radius, box_cell(box, 0) * box->scales.length);
    sink->slot = (int64_t)sinks->slots.count;
    *(SinkSlot *)rows_append(&sinks->slots) = (SinkSlot){.core = core, .owner = (int64_t)index};
    rows_resize(&sinks->past, blocks_for(sinks->slots.count));
}

void sinks_pack(Sinks *sinks)
{
    sinks->present.count = 0;
    rows_resize(&sinks->present, blocks_for(sinks->slots.count));
    PresentBlock *blocks = sinks->present.items;
    for (size_t slot = 0; slot < sinks->present.count * SINK_BLOCK; slot++)
        blocks[slot / SINK_BLOCK].core[slot % SINK_BLOCK] =
            slot < sinks->slots.count ? slot_at(sinks, slot)->core : 1;
    for (size_t index = 0; index < sinks->all.count; index++) {
        const Sink *sink = sink_at(sinks, index);
        PresentBlock *block = &blocks[sink->slot / SINK_BLOCK];
        int64_t k = sink->slot % SINK_BLOCK;
        block->places.pull[k] = sinks->constant * sink->body.mass;
        block->reach[k] = sink_reach(sink);
        for (int axis = 0; axis < 3; axis++) {
            block->places.position[axis][k] = sink->body.position[axis];
            block->velocity[axis][k] = sink->body.velocity[axis];
        }
    }
}

SinkField sinks_field(const Sinks *sinks)
{
    return (SinkField){sinks->present.items, sinks->past.items,
                       MIN(sinks->slots.count, sinks->present.count * SINK_BLOCK), sinks->periods};
}

double sinks_distance(const Sink *sink, const Sink *other, const Box *box)
{
    double offset[3];
    box_separation(box, sink->body.position, other->body.position, offset);
    for (int axis = 0; axis < 3; axis++)
        offset[axis] += other->residual[axis] - sink->residual[axis];
    return vector_length(offset);
}

double sinks_mutual_potential(const Sinks *sinks, const Box *box, size_t index)
{
    const Sink *sink = sink_at(sinks, index);
    double sums[4] = {0};
    if (sinks->periods.ewald.terms) {
        const SinkField field = sinks_field(sinks);
        sinks->loops->images(&field, sink->body.position, sums);
    }
    for (size_t k = 0; k < sinks->all.count; k++)
        if (k != index)
            sums[3] -= sinks->constant * sink_at(sinks, k)->body.mass /
                       sinks_distance(sink, sink_at(sinks, k), box);
    return sums[3];
}

double sinks_external_potential(const Sinks *sinks, const Box *box, size_t index)
{
    return external_potential(sinks->external, box, sink_at(sinks, index)->body.position, false);
}

double sinks_particle_potential(const Sinks *sinks, size_t index)
{
    return sinks->constant * slot_at(sinks, (size_t)sink_at(sinks, index)->slot)->well;
}

double sinks_energy_of(const Sinks *sinks, const Box *box, size_t index)
{
    const Sink *sink = sink_at(sinks, index);
    return sink->body.mass *
           (vector_dot(sink->body.velocity, sink->body.velocity) / 2 +
            sinks_particle_potential(sinks, index) + sinks_mutual_potential(sinks, box, index) +
            sinks_external_potential(sinks, box, index));
}

double sinks_absorb(Sinks *sinks, const Box *box, size_t index, const Body *other)
{
    Sink *sink = sink_at(sinks, index);
    Body *body = &sink->body;
    double before = sinks_energy_of(sinks, box, index);
    double share = other->mass / (body->mass + other->mass);
    double offset[3], relative[3], orbit[3];
    box_separation(box, sink->body.position, other->position, offset);
    for (int axis = 0; axis < 3; axis++)
        relative[axis] = other->velocity[axis] - body->velocity[axis];
    vector_cross(offset, relative, orbit);
    for (int axis = 0; axis < 3; axis++) {
        body->spin[axis] += other->spin[axis] + body->mass * share * orbit[axis];
        body->position[axis] += share * offset[axis];
        body->velocity[axis] += share * relative[axis];
    }
    double work = vector_dot(sink->force, offset) * other->mass / body->mass;
    body->mass += other->mass;
    return sinks_energy_of(sinks, box, index) - before - work;
}

void sinks_merge(Sinks *sinks, Simulation *sim, size_t first, size_t second)
{
    const Box *box = &sim->state.box;
    bool swaps = sink_at(sinks, second)->body.mass > sink_at(sinks, first)->body.mass;
    size_t kept = swaps ? second : first, gone = swaps ? first : second;
    const Sink lighter = *sink_at(sinks, gone);
    sinks_pack(sinks);
    double lost = sinks_energy_of(sinks, box, gone);

    memmove(sink_at(sinks, gone), sink_at(sinks, gone + 1),
            (sinks->all.count - gone - 1) * sizeof(Sink));
    sinks->all.count--;
    kept -= kept > gone;
    for (size_t k = 0; k < sinks->slots.count; k++) {
        int64_t *owner = &slot_at(sinks, k)->owner;
        *owner = *owner == (int64_t)gone ? (int64_t)kept : *owner - (*owner > (int64_t)gone);
    }
    sinks_pack(sinks);
    Sink *sink = sink_at(sinks, kept);
    statistics_book_gain(sim, sinks_absorb(sinks, box, kept, &lighter.body) - lost);
    sink->accreted_since_row += lighter.accreted_since_row;
    for (int axis = 0; axis < 3; axis++)
        sink->force[axis] += lighter.force[axis];
    log_info(sim->comm,
             "By time %.6g, sink %" PRIu64 " has swallowed sink %" PRIu64
             ", and has a mass of %.4g",
             sim->state.time, sink->body.id, lighter.body.id, sink->body.mass);
}
