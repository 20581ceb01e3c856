/* What SPLASH and DualSPHysics mean by their tables of particles. Nothing here is collective. */
#ifndef ASPHODEL_IO_TABLE_DIALECT_H
#define ASPHODEL_IO_TABLE_DIALECT_H

#include "io/table/settings.h"

enum { MOST_KINDS = 64 };
/* Beside the types from 0: for rows that are no particles here, and those that cannot be run. */
enum { TYPE_LEFT_OUT = PARTICLE_TYPES, ROW_TYPES, TYPE_FOREIGN = -1 };

typedef enum { DIALECT_PLAIN, DIALECT_SPLASH, DIALECT_DUALSPHYSICS } DialectName;

typedef struct {
    DialectName name;
    /* The line that counts the particles, or 0. */
    int64_t counts_line;
    /* The other code's own types, in its order. */
    int kind_count;
    struct {
        int type;
        int64_t count;
    } kinds[MOST_KINDS];
    bool types_by_order; /* no column has them, and the rows follow the order of `kinds` */
} Dialect;

/* Takes the time, and the counts and units that the other code states or implies. */
bool dialect_read(TableHeader *header, Dialect *dialect, TableSettings *settings, Error *error);

/* The type, or TYPE_LEFT_OUT, that a cell in a column of types stands for. */
bool dialect_type(const Dialect *dialect, const KnownColumn *column, const char *cell, int *type);
/* What such a cell must be, for a refusal. */
const char *dialect_expected_type(const Dialect *dialect, const KnownColumn *column);
int dialect_type_by_order(const Dialect *dialect, int64_t row);

/* Holds the rows that were found against the header's counts. Corrects `counts` for types that go
 * by order, and keeps a warning of what is left out. */
bool dialect_settle_counts(TableHeader *header, const Dialect *dialect, int64_t counts[ROW_TYPES],
                           Error *error);

#endif
