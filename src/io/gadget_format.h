/* GADGET's binary formats, as the GADGET-2 user guide (Springel 2005, section 6) gives them. A file
 * is a series of Fortran records. Format 2 puts a record with a four-letter label before each. */
#ifndef ASPHODEL_IO_GADGET_FORMAT_H
#define ASPHODEL_IO_GADGET_FORMAT_H

#include <stdio.h>

#include "io/file_part.h"
#include "io/fortran_records.h"

enum { GADGET_HEADER_BYTES = 256 };

/* Byte offsets in the header. */
enum {
    GADGET_COUNTS = 0,
    GADGET_MASS_TABLE = 24,
    GADGET_TIME = 72,
    GADGET_REDSHIFT = 80,
    GADGET_TOTALS = 96,
    GADGET_FLAG_COOLING = 120,
    GADGET_FILE_COUNT = 124,
    GADGET_BOX_SIZE = 128,
    GADGET_OMEGA_MATTER = 136,
    GADGET_OMEGA_LAMBDA = 144,
    GADGET_HUBBLE_PARAMETER = 152,
    GADGET_FLAG_ENTROPY = 192,
    GADGET_FLAG_DOUBLE = 196,
};

/* Whether a file that starts with these four bytes is in one of the formats. */
bool read_gadget_recognizes(const unsigned char start[RECORD_MARKER_BYTES]);

/* Finds the blocks and checks them against the header and the size of the file. `path` serves
 * messages only. Gas without a U block passes, because not every gas needs one. Not collective. */
bool read_gadget_scan(FILE *stream, const char *path, FilePart *part, Error *error);

/* Fills the batch from row `first` of a type. Quantities that the file lacks are left as they are.
 */
bool read_gadget_rows(FILE *stream, const char *path, const FilePart *part, int type, int64_t first,
                      const ParticleBatch *batch, Error *error);

/* Writes format 1 in this machine's byte order, on this rank alone. */
bool write_gadget(const char *path, const SetHeader *header, QuantitySet available,
                  const Stream *stream, Error *error);

#endif
