/* Particles on their way to or from a file, one batch at a time, so that memory stays bounded. */
#ifndef ASPHODEL_IO_STREAM_H
#define ASPHODEL_IO_STREAM_H

#include "base/error.h"
#include "io/column.h"

enum { BATCH_CAPACITY = 65536 };

/* Consecutive particles. Quantities of gas mean nothing for the other types, and no value means
 * anything for a removed particle. */
typedef struct {
    size_t count;
    uint64_t *id;
    uint8_t *type;
    const Extras *extras;
    double *values[MOST_FILE_COLUMNS]; /* NULL for the IDs, and for columns that are not wanted */
} ParticleBatch;

/* The values of the magnetic field; NULL if it is not wanted. */
static inline double *batch_field(const ParticleBatch *batch)
{
    return batch->values[column_named(batch->extras, MAGNETIC_FIELD)];
}

/* This rank's particles, which can be read any number of times. */
typedef struct {
    const Span *spans; /* as in a ParticleView */
    size_t span_count;
    /* Fills the batch with `batch->count` of them, from the local index `first`. */
    bool (*read)(const void *holder, size_t first, ParticleBatch *batch, Error *error);
    const void *holder;
    const Extras *extras; /* or NULL */
} Stream;

/* Walks a stream. No batch reaches across two spans. */
typedef struct {
    const Stream *stream;
    ParticleBatch batch;
    size_t span;  /* that holds the batch */
    int64_t done; /* particles of that span, with the batch */
    size_t next;  /* the local index after the batch */
} StreamCursor;

/* `view` must outlive the stream. */
Stream stream_of_view(const ParticleView *view);

StreamCursor stream_start(const Stream *stream, ColumnSet wanted);
/* Reads the next batch. False, with an empty batch, at the end or once `error` is set. */
bool stream_next(StreamCursor *cursor, Error *error);
void stream_stop(StreamCursor *cursor);

#endif
