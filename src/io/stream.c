#include "io/stream.h"

#include <string.h>

#include "base/memory.h"

static bool read_view(const void *holder, size_t first, ParticleBatch *batch, Error *error)
{
    (void)error;
    const ParticleView *view = holder;
    memcpy(batch->id, view->id + first, batch->count * sizeof *batch->id);
    memcpy(batch->type, view->type + first, batch->count * sizeof *batch->type);
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if (batch->values[q])
            view->read(view->holder, q, first, batch->count, batch->values[q]);
    return true;
}

Stream stream_of_view(const ParticleView *view)
{
    return (Stream){view->spans, view->span_count, read_view, view};
}

StreamCursor stream_start(const Stream *stream, QuantitySet wanted)
{
    size_t capacity = 0;
    for (size_t s = 0; s < stream->span_count; s++)
        capacity = MAX(capacity, (size_t)MIN(stream->spans[s].count, BATCH_CAPACITY));
    ParticleBatch batch = {.id = NEW_ARRAY(uint64_t, capacity),
                           .type = NEW_ARRAY(uint8_t, capacity)};
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if (wanted & QUANTITY_BIT(q))
            batch.values[q] = NEW_ZEROED(double, (size_t)quantity_table[q].components *capacity);
    return (StreamCursor){.stream = stream, .batch = batch};
}

bool stream_next(StreamCursor *cursor, Error *error)
{
    const Stream *stream = cursor->stream;
    ParticleBatch *batch = &cursor->batch;
    batch->count = 0;
    while (cursor->span < stream->span_count && cursor->done == stream->spans[cursor->span].count) {
        cursor->span++;
        cursor->done = 0;
    }
    if (cursor->span == stream->span_count || error->status != STATUS_OK)
        return false;
    batch->count = (size_t)MIN(stream->spans[cursor->span].count - cursor->done, BATCH_CAPACITY);
    if (!stream->read(stream->holder, cursor->next, batch, error))
        batch->count = 0;
    cursor->done += (int64_t)batch->count;
    cursor->next += batch->count;
    return batch->count > 0;
}

void stream_stop(StreamCursor *cursor)
{
    free(cursor->batch.id);
    free(cursor->batch.type);
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        free(cursor->batch.values[q]);
}

const char *quantity_plural(Quantity quantity)
{
    static const char *const plurals[QUANTITY_COUNT] = {
        [QUANTITY_INTERNAL_ENERGY] = "InternalEnergies", [QUANTITY_DENSITY] = "Densities",
        [QUANTITY_SUPPORT_RADIUS] = "SmoothingLengths",  [QUANTITY_PRESSURE] = "Pressures",
        [QUANTITY_TEMPERATURE] = "Temperatures",         [QUANTITY_POTENTIAL] = "Potentials",
    };
    return plurals[quantity];
}
