/* One HDF5 file in the layout of GADGET, of SWIFT or of our snapshots. Nothing here is collective.
 */
#ifndef ASPHODEL_IO_READ_HDF5_H
#define ASPHODEL_IO_READ_HDF5_H

#include "io/file_part.h"
#include "io/hdf5/dataset.h"
#include "io/name_list.h"

bool read_hdf5_scan(const char *path, FilePart *part, Error *error);

/* Fills all of `part` that comes from attributes. */
bool read_hdf5_header(const Hdf5File *file, FilePart *part);

/* The dimension, the box and its boundaries. A failure goes to the file's error. */
void read_hdf5_box(const Hdf5File *file, SetHeader *header);

/* The time or the scale factor, the universe and the conventions, once the units are known. */
void read_hdf5_cosmology(const Hdf5File *file, FilePart *part);

/* The power of the scale factor that makes a dataset of a cosmological file physical. */
double read_hdf5_exponent(const Hdf5Dataset *dataset, const FilePart *part, Quantity quantity,
                          bool is_plural);

/* What the gas, whose `group` has these members, has of a magnetic field. Its count is known. */
void read_hdf5_field(const Hdf5File *file, const char *group, const NameList *members,
                     FilePart *part);
/* The member that holds the magnetic field, or NULL. */
const char *read_hdf5_field_name(const NameList *members);
/* Whether it has a row for all gas. In one or two dimensions, it may leave out the z component. */
bool read_hdf5_field_fits(const Hdf5Dataset *dataset, const FilePart *part);

typedef struct {
    const char *name; /* one of the members; NULL if none holds the column */
    bool is_plural;   /* as in SWIFT's snapshots */
    bool is_entropy;
} DatasetName;

/* Which of the members of a group of particles holds a Quantity, or COLUMN_ID. */
DatasetName read_hdf5_dataset_name(const NameList *members, int column);

/* Whether a member has any of the names of a Quantity or of the IDs. */
bool read_hdf5_is_usual(char *member);

/* What a scanned file has whole for one of its types. A failure only makes the list shorter. */
Catalog read_hdf5_catalog(const char *path, const FilePart *part, int type);

/* Adds what a scanned file holds beyond its header, its IDs, the quantities `kept` and the gas's
 * `extras`. */
void read_hdf5_list_unread(const char *path, const FilePart *part, QuantitySet kept,
                           const Extras *extras, NameList *unread);

/* One type of one file. It stays open between batches, so that no chunk is unpacked twice. */
typedef struct Hdf5Reader Hdf5Reader;

/* Replaces `*reader` (or NULL) unless it is at this file and type, and fills the batch from row
 * `first`. Quantities that the file lacks are left as they are; an extra that its gas lacks is an
 * error. */
bool read_hdf5_rows(Hdf5Reader **reader, const char *path, const FilePart *part, int type,
                    int64_t first, const ParticleBatch *batch, Error *error);
void read_hdf5_close(Hdf5Reader *reader);

#endif
