/* The files that a command reads, which it must never write over or remove. Nothing here is
 * collective. */
#ifndef ASPHODEL_IO_READ_INPUT_FILES_H
#define ASPHODEL_IO_READ_INPUT_FILES_H

#include <sys/types.h>

#include "base/memory.h"

/* As the user gave them; NULL where there is none. */
typedef struct {
    const char *particles; /* with every file that belongs to it */
    const char *parameters, *profile;
} InputNames;

typedef struct {
    dev_t device;
    ino_t inode;
    const char *name; /* the one of the InputNames that leads to it */
} InputFile;

typedef LIST_OF(InputFile) InputFiles;

/* Opens every member of a set, so call it once. The caller frees the list. */
InputFiles input_files_find(const InputNames *names);

/* The name of the input that `path` is, or is a part of, through any links; NULL if none. */
const char *input_files_match(const InputFiles *files, const char *path);

#endif
