/* Tells files apart by what they are, not by how they are named. */
#ifndef ASPHODEL_IO_SAME_FILE_H
#define ASPHODEL_IO_SAME_FILE_H

#include <stdbool.h>
#include <sys/stat.h>

/* Whether both paths exist and lead, through any links, to one device and inode. `first` may be
 * NULL. */
static inline bool is_same_file(const char *first, const char *second)
{
    struct stat one, other;
    return first && stat(first, &one) == 0 && stat(second, &other) == 0 &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

#endif
