/* The CSV files that grow with a run. For the first rank. */
#ifndef ASPHODEL_JOB_HISTORY_TABLE_H
#define ASPHODEL_JOB_HISTORY_TABLE_H

#include <stdio.h>

#include "job/directory.h"

/* Opens a table for appending after its first `rows` rows, and lowers `rows` if some are missing.
 * The rows are matched to `header` by the names of their columns, because a spreadsheet may have
 * saved them, or another release written them. NULL on error. */
FILE *history_table_open(Directory *directory, const char *name, const char *header, int64_t *rows,
                         Error *error);

#endif
