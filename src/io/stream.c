#include "io/stream.h"

#include "base/memory.h"

static bool read_view(const void *holder, size_t first, ParticleBatch *batch, Error *error)
{
    (void)error;
    const ParticleView *view = holder;
    for (size_t k = 0; k < batch->count; k++) {
        batch->id[k] = view_id(view, first + k);
        batch->type[k] = view_type(view, first + k);
    }
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if (batch->values[q])
            view->read(view->holder, q, first, batch->count, batch->values[q]);
    for (int column = FIRST_EXTRA; column < column_count(view->extras); column++)
        if (batch->values[column])
            view->read_extra(view->holder, (size_t)(column - FIRST_EXTRA), first, batch->count,
                             batch->values[column]);
    return true;
}

Stream stream_of_view(const ParticleView *view)
{
    return (Stream){view->spans, view->span_count, read_view, view, view->extras};
}

StreamCursor stream_start(const Stream *stream, ColumnSet wanted)
{
    size_t capacity = 0;
    for (size_t s = 0; s < stream->span_count; s++)
        capacity = MAX(capacity, (size_t)MIN(stream->spans[s].count, BATCH_CAPACITY));
    ParticleBatch batch = {.id = NEW_ARRAY(uint64_t, capacity),
                           .type = NEW_ARRAY(uint8_t, capacity),
                           .extras = stream->extras};
    for (int column = 0; column < column_count(batch.extras); column++) {
        size_t length = (size_t)column_components(batch.extras, column) * capacity;
        if (column != COLUMN_ID && (wanted & COLUMN_BIT(column)))
            batch.values[column] = NEW_ZEROED(double, length);
    }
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
    for (int column = 0; column < MOST_FILE_COLUMNS; column++)
        free(cursor->batch.values[column]);
}
