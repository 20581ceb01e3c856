/* What the header of a table of particles says about all of them. Nothing here is collective. */
#ifndef ASPHODEL_IO_TABLE_MEANING_H
#define ASPHODEL_IO_TABLE_MEANING_H

#include "io/file_part.h"
#include "io/table/dialect.h"

/* Fills `part` but for its counts, and sets the factors that bring all columns to one system of
 * units. `type` becomes that of particles without a column for it. */
bool table_meaning_read(TableHeader *header, Dialect *dialect, int *type, FilePart *part,
                        Error *error);

#endif
