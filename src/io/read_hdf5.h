/* One HDF5 file in the layout of GADGET, of SWIFT or of our snapshots. Nothing here is collective.
 */
#ifndef ASPHODEL_IO_READ_HDF5_H
#define ASPHODEL_IO_READ_HDF5_H

#include "io/file_part.h"
#include "io/hdf5_dataset.h"

bool read_hdf5_scan(const char *path, FilePart *part, Error *error);

/* Fills all of `part` that comes from attributes. */
bool read_hdf5_header(const Hdf5File *file, FilePart *part);

/* One type of one file. It stays open between batches, so that no chunk is unpacked twice. */
typedef struct Hdf5Reader Hdf5Reader;

/* Replaces `*reader` (or NULL) unless it is at this file and type, and fills the batch from row
 * `first`. Quantities that the file lacks are left as they are. */
bool read_hdf5_rows(Hdf5Reader **reader, const char *path, const FilePart *part, int type,
                    int64_t first, const ParticleBatch *batch, Error *error);
void read_hdf5_close(Hdf5Reader *reader);

#endif
