/* What a writer has to know about all particles before it writes the first. Removed particles
 * count nowhere, and get no place. */
#ifndef ASPHODEL_IO_WRITE_SURVEY_H
#define ASPHODEL_IO_WRITE_SURVEY_H

#include "io/stream.h"

typedef struct {
    int64_t counts[PARTICLE_TYPES];
    /* For each of this rank's spans and each type, how many of that type come before it. */
    int64_t (*next_row)[PARTICLE_TYPES];
    ColumnSet beyond_single;     /* some value would overflow or underflow in single precision */
    ColumnSet finer_than_single; /* some value would be rounded */
    double reach[3];             /* the largest finite |coordinate| */
    uint64_t largest_id;
} Survey;

/* Collective. Reads the stream once. Free the survey also after a failure. */
bool survey_take(MPI_Comm comm, const Stream *stream, ColumnSet columns, Survey *survey,
                 Error *error);
void survey_free(Survey *survey);

/* A batch's particles, type by type. */
typedef struct {
    Span rows[PARTICLE_TYPES];               /* among all particles of the type */
    const uint32_t *members[PARTICLE_TYPES]; /* indices into the batch */
    uint32_t storage[BATCH_CAPACITY];
} Placement;

/* Places the cursor's batch and advances `next_row`, so a survey serves one more reading. */
void survey_place(Survey *survey, const StreamCursor *cursor, Placement *placement);

/* Copies one type's values of a column, divided by `divisor`, as floats (`width` 4) or doubles.
 */
void placement_gather(const Placement *placement, const ParticleBatch *batch, int type, int column,
                      double divisor, size_t width, void *out);
/* The same for IDs, of 4 or 8 bytes. */
void placement_gather_ids(const Placement *placement, const ParticleBatch *batch, int type,
                          size_t width, void *out);

#endif
