/* Paths that lead through an open descriptor, and so to the same file or directory however that is
 * renamed, and whatever takes its old name. They hold only on the rank that made them. */
#ifndef ASPHODEL_BASE_ANCHOR_H
#define ASPHODEL_BASE_ANCHOR_H

#include <stddef.h>

/* The caller frees the path. */
char *anchor_path(int descriptor);

/* Replaces each anchor in a message by the present name of its file. Allocates nothing. */
void anchor_reveal(char *message, size_t capacity);

#endif
