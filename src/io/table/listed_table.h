/* A table of two columns that a key names, and whose rows are copied into two other keys. They are
 * then saved with all other settings, and the run no longer depends on the file. */
#ifndef ASPHODEL_IO_TABLE_LISTED_TABLE_H
#define ASPHODEL_IO_TABLE_LISTED_TABLE_H

#include "base/error.h"
#include "params/params.h"

enum { LISTED_COLUMNS = 2 };

typedef struct {
    const char *path; /* the value of `file_key`; not NULL */
    const char *file_key, *list_keys[LISTED_COLUMNS];
} ListedTable;

/* Collective. Whether the file has to be read. Lists that the user gives stand in for one that is
 * gone, and a file that only a copy of a run's settings names is not read again. */
bool listed_table_needs_file(MPI_Comm comm, Params *params, const ListedTable *table, Error *error);

/* Takes and frees the file's `columns`, of doubles. Lists that the user gives must agree. */
bool listed_table_fill(Params *params, const ListedTable *table, ParamList columns[LISTED_COLUMNS],
                       Error *error);

/* Collective. At a restart: gives the lists of the `saved` run if the file is gone. */
void listed_table_keep(MPI_Comm comm, Params *params, const ListedTable *table, const Params *saved,
                       Error *error);

#endif
