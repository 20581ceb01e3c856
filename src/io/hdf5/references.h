/* The other files that an HDF5 file draws on. Nothing here is collective. */
#ifndef ASPHODEL_IO_HDF5_REFERENCES_H
#define ASPHODEL_IO_HDF5_REFERENCES_H

#include "io/hdf5/file.h"

#include "io/name_list.h"

/* Where one mapping of a virtual dataset takes its values from. */
typedef struct {
    char *file, *dataset; /* as the mapping names them */
    char *path;           /* where the library finds that file; NULL if nowhere */
    bool is_series;       /* the names hold a block number, and so stand for many sources */
} VirtualSource;

/* `creation` is the dataset's list of creation properties. `block` matters only in a series. */
VirtualSource virtual_source_find(hid_t dataset, hid_t creation, size_t mapping, unsigned block);
void virtual_source_free(VirtualSource *source);

/* The bytes of another file that hold values of a dataset with external storage. */
typedef struct {
    char *path; /* for the caller to free */
    hsize_t start, size;
} RawSegment;

RawSegment raw_segment_find(hid_t dataset, hid_t creation, unsigned index);

/* Adds the file `start`, and those that it leads to in any number of steps, through external
 * links, virtual datasets or external storage. `start` need not be HDF5. */
void hdf5_add_sources(NameList *all, const char *start);

#endif
