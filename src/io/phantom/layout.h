/* What the header of a dump says, and where its arrays lie. Nothing here is collective. */
#ifndef ASPHODEL_IO_PHANTOM_LAYOUT_H
#define ASPHODEL_IO_PHANTOM_LAYOUT_H

#include "io/fortran_records.h"
#include "io/phantom/format.h"

/* Each is NAN if the header lacks it. */
typedef struct {
    double nparttot, nblocks, majorv, ieos, isink, iexternalforce;
    double time, hfact, gamma, rk2, qfacdisc, cs_min;
    double low[3], high[3];
    double udist, umass, utime;
    double npartoftype[MOST_ITYPES], massoftype[MOST_ITYPES]; /* from itype 1 */
} DumpNumbers;

typedef enum {
    ARRAY_POSITION,
    ARRAY_VELOCITY = ARRAY_POSITION + 3,
    ARRAY_H = ARRAY_VELOCITY + 3, /* of a sink, its accretion radius */
    ARRAY_ENERGY,
    ARRAY_ITYPE,
    ARRAY_ID,
    ARRAY_LEVEL, /* of refinement, from 1; each halves the mass */
    ARRAY_FIELD,
    ARRAY_MASS = ARRAY_FIELD + 3, /* this and the rest are those of sinks */
    ARRAY_SPIN,
    ARRAY_BIRTH = ARRAY_SPIN + 3,
    ARRAY_SOFTENING,
    ARRAY_OBLATENESS,
    ARRAY_COUNT
} DumpArray;

extern const char *const dump_array_tags[ARRAY_COUNT];

/* The rows that are read together. */
enum { CHUNK_ROWS = 8192 };

typedef struct {
    bool holds_sinks;
    int64_t rows;
    int64_t first_row, first_chunk; /* among all blocks; sinks count their rows from 0 */
    struct {
        int64_t offset; /* 0 if there is no such array */
        NumberKind kind;
    } arrays[ARRAY_COUNT];
} DumpBlock;

/* Holds no pointers, so that ranks can exchange it. */
typedef struct {
    bool big_endian;
    int real_width;
    char title[DUMP_TITLE_BYTES + 1];
    DumpNumbers numbers;
    int64_t chunk_count;
    uint32_t particle_arrays, sink_arrays; /* bit a stands for DumpArray a */
    char foreign_physics[FOREIGN_PHYSICS_SIZE];
    char unread[SKIPPED_BLOCKS_SIZE];
} DumpSummary;

typedef struct {
    DumpSummary summary;
    LIST_OF(DumpBlock) blocks; /* those with rows; the sinks come last, and once */
} DumpLayout;

/* Whether a file that starts with these bytes is a dump of Phantom or of sphNG. */
bool dump_recognizes(const unsigned char start[2 * RECORD_MARKER_BYTES]);

/* Checks every record against the counts and the size of the file. `path` serves messages only.
 * The caller frees the blocks, also after a failure. */
bool dump_scan(FILE *stream, const char *path, DumpLayout *layout, Error *error);

/* Integers are signed. */
double dump_decode(const DumpSummary *summary, NumberKind kind, const unsigned char *bytes);

static inline bool dump_has(uint32_t arrays, DumpArray array)
{
    return arrays >> array & 1;
}

#endif
