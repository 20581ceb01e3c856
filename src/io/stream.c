#include "io/stream.h"

#include "base/memory.h"

/* The particles [done, done + count) of the batch. */
static void read_piece(const ParticleView *view, size_t first, size_t done, size_t count,
                       ParticleBatch *batch)
{
    for (size_t k = done; k < done + count; k++) {
        batch->id[k] = view_id(view, first + k);
        batch->type[k] = view_type(view, first + k);
    }
    for (int column = 0; column < column_count(view->extras); column++) {
        if (!batch->values[column])
            continue;
        double *values =
            batch->values[column] + done * (size_t)column_components(view->extras, column);
        if (column < FIRST_EXTRA)
            view->read(view->holder, (Quantity)column, first + done, count, values);
        else
            view->read_extra(view->holder, (size_t)(column - FIRST_EXTRA), first + done, count,
                             values);
    }
}

static bool read_view(const void *holder, size_t first, ParticleBatch *batch, Error *error)
{
    /* Several quantities come from the same columns, and a piece of those stays in the cache. */
    enum { PIECE = 1024 };
    (void)error;
#pragma omp parallel for if (batch->count > PIECE)
    for (size_t done = 0; done < batch->count; done += PIECE)
        read_piece(holder, first, done, MIN(batch->count - done, PIECE), batch);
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
