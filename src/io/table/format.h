/* Text tables with one particle per line and named columns. */
#ifndef ASPHODEL_IO_TABLE_FORMAT_H
#define ASPHODEL_IO_TABLE_FORMAT_H

#include "io/file_part.h"

typedef struct Table Table;

/* Collective. Each rank checks and counts the lines in its share of the bytes. `path` must outlive
 * the table, which is to be closed also after a failure. */
Table *table_open(MPI_Comm comm, const char *path, FilePart *part, Error *error);
void table_close(Table *table);

/* Not collective. The unknown columns with a name in which the first gas particle has a number. */
Catalog table_catalog(Table *table);
/* Collective. Makes the columns of `extras` known, and checks all rows again. */
bool table_select(MPI_Comm comm, Table *table, const Extras *extras, Error *error);

/* Collective. Names what is left unread, and what had to be assumed. */
void table_warn(MPI_Comm comm, const Table *table);

/* Fills the batch from particle `first`. Quantities that the table lacks are left as they are. */
bool table_read(Table *table, int64_t first, const ParticleBatch *batch, Error *error);

/* Whether a column of this name would be read back, and not be taken for another. */
bool table_allows_extra(const char *name);

/* Writes a table that reads back to the same bits, on this rank alone. It has the stream's extras,
 * with the components of one as Name_0, Name_1, ... */
bool write_table(const char *path, char separator, const SetHeader *header, QuantitySet available,
                 const Stream *stream, Error *error);

#endif
