/* The names of the files that a user means by one name. Nothing here is collective. */
#ifndef ASPHODEL_IO_READ_FILE_NAMES_H
#define ASPHODEL_IO_READ_FILE_NAMES_H

#include "io/file_part.h"

typedef struct {
    char *named;  /* the file that the user's name leads to */
    char *prefix; /* the others are prefix, number, suffix; NULL for a single file */
    const char *suffix;
    int64_t count;
} FileNames;

/* Where .hdf5 or .h5 starts; the end of a path with neither. */
const char *hdf5_suffix(const char *path);

/* As in GADGET, a set may be named without its number, and a file without .hdf5. The result
 * stands for one file, which need not exist, until file_names_number finds more. */
FileNames file_names_find(const char *name);
void file_names_free(FileNames *names);

/* `named` is what the named file says of itself. Fails if that is a part of a set whose other
 * members cannot be named. */
bool file_names_number(FileNames *names, const FilePart *named, Error *error);

/* For the caller to free. */
char *file_names_path(const FileNames *names, int64_t index);

#endif
