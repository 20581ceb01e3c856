/* A file that is written under a temporary name and gets its own only when it is whole and on
 * disk. Nothing here is collective. */
#ifndef ASPHODEL_IO_STAGED_FILE_H
#define ASPHODEL_IO_STAGED_FILE_H

#include <stdio.h>

#include "base/error.h"

typedef struct {
    const char *path; /* the caller's */
    char *temporary;
    FILE *stream;
} StagedFile;

/* The name under which `path` is written; the caller frees it. */
char *staged_name(const char *path);

bool staged_open(StagedFile *file, const char *path, Error *error);

/* Closes an opened file. Syncs and renames it unless `error` is set or a write to the stream has
 * failed; otherwise removes it, and whatever was at its path stays. */
bool staged_close(StagedFile *file, Error *error);

/* Makes a rename to `path` last. Overwrites the text of `path`. */
void sync_directory_of(char *path);

/* Sets the error for a write to `path` that failed with the current errno. Returns false. */
bool write_failed(const char *path, Error *error);

#endif
