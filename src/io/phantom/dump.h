/* Reads and writes the binary dumps of Phantom. */
#ifndef ASPHODEL_IO_PHANTOM_DUMP_H
#define ASPHODEL_IO_PHANTOM_DUMP_H

#include "io/phantom/layout.h"

typedef struct Dump Dump;

/* Collective. The first rank checks the records, and each counts the living in its share of the
 * rows. `path` must outlive the dump, which is to be closed also after a failure. */
Dump *dump_open(MPI_Comm comm, const char *path, FilePart *part, Error *error);
void dump_close(Dump *dump);

/* Collective. Names what is left out, and what is changed. */
void dump_warn(MPI_Comm comm, const Dump *dump);

/* Fills the batch from particle `first`. Quantities that the dump lacks are left as they are. */
bool dump_read(Dump *dump, int64_t first, const ParticleBatch *batch, Error *error);

/* Writes a full dump in double precision and this machine's byte order, on this rank alone, and
 * says what Phantom's input file has to set. The stream offers `present`, the datasets of sinks and
 * perhaps a magnetic field. */
bool write_dump(const char *path, const SetHeader *header, QuantitySet present,
                const Stream *stream, Error *error);

#endif
