/* Finds the names, the units and the first row of any text table. Only table_header_warn is
 * collective. */
#ifndef ASPHODEL_IO_TABLE_HEADER_H
#define ASPHODEL_IO_TABLE_HEADER_H

#include "base/memory.h"
#include "io/table/names.h"

/* A title or a comment above the first row. */
typedef struct {
    int64_t number;
    char *text; /* without its comment sign; whoever has understood it may empty it */
} HeaderLine;

typedef struct {
    const char *path;
    const Vocabulary *vocabulary;
    Names names;                  /* no two of them hold the same */
    int64_t names_line;           /* 0 if the columns have no names */
    char separator;               /* of the rows */
    int64_t offset, lines_before; /* of the first row; that is the end of a table without rows */
    LIST_OF(HeaderLine) lines;    /* but for the names, their units and empty lines */
    LIST_OF(char *) warnings;
} TableHeader;

/* Opens `path` and leaves `reader` before the first row. `path` must outlive the header. Call
 * table_header_close also after a failure. */
bool table_header_open(const char *path, const Vocabulary *vocabulary, LineReader *reader,
                       TableHeader *header, Error *error);
void table_header_close(TableHeader *header, LineReader *reader);

/* The first of `lines` whose text has this word, or NULL. */
HeaderLine *table_header_find(const TableHeader *header, const char *word);
/* The one of `lines` that follows `line`, or NULL. */
HeaderLine *table_header_next(const TableHeader *header, HeaderLine *line);
/* The number that stands below `name` in two lines of names and values, as MESA and DualSPHysics
 * put them above their tables. */
bool table_header_value(const TableHeader *header, const char *name, double *value);

/* Sets an error that starts with the path and the line. Returns false. */
PRINTF_LIKE(4)
bool table_refuse(const TableHeader *header, int64_t line, Error *error, const char *format, ...);
/* Keeps a warning for table_header_warn. The header frees it. */
void table_keep_warning(TableHeader *header, char *warning);
/* Gives the warnings, and names every column that is left unread. */
void table_header_warn(MPI_Comm comm, const TableHeader *header);

#endif
