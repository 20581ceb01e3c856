/* Allocation that never returns NULL: running out of memory ends the run with a message.
 * Every block is released with free(). */
#ifndef ASPHODEL_BASE_MEMORY_H
#define ASPHODEL_BASE_MEMORY_H

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/macros.h"

/* Aligned to a cache line. */
__attribute__((returns_nonnull)) void *memory_allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_zeroed(size_t count, size_t size);

/* For arrays that are read side by side: those of different `number` do not push each other out of
 * the cache. Only the second function can free one. */
__attribute__((returns_nonnull)) void *memory_allocate_staggered(size_t bytes, size_t number);
void memory_discard_staggered(void *data);

/* Grows `block` (or NULL) to hold at least `count` items, keeping its content and alignment. */
__attribute__((returns_nonnull)) void *memory_reserve(void *block, size_t *capacity, size_t count,
                                                      size_t size);

/* Sets bytes within a block to zero. Their whole pages take no memory until they are written. */
void memory_clear(void *start, size_t bytes);

/* As free, but the pages of a large block go back to the system at once. */
void memory_discard(void *block);

/* Hands the pages of freed blocks back to the system. */
void memory_return_unused(void);

/* A new string, formatted like printf. */
PRINTF_LIKE(1) __attribute__((returns_nonnull)) char *memory_format(const char *format, ...);

/* A string that is printed piece by piece. It must not move while it is open. */
typedef struct {
    FILE *file;
    char *text;
    size_t length;
} MemoryStream;

FILE *memory_stream_open(MemoryStream *stream);
/* Closes the stream and hands its text to the caller. */
__attribute__((returns_nonnull)) char *memory_stream_finish(MemoryStream *stream);

#define NEW_ARRAY(type, count) ((type *)memory_allocate(count, sizeof(type)))
#define NEW_ZEROED(type, count) ((type *)memory_zeroed(count, sizeof(type)))

/* For a LIST_OF. */
#define LIST_RESERVE(list, n)                                                                      \
    ((list)->items && (size_t)(n) <= (list)->capacity                                              \
         ? (void)0                                                                                 \
         : (void)((list)->items =                                                                  \
                      memory_reserve((list)->items, &(list)->capacity, n, sizeof *(list)->items)))
/* The same, if the content is not needed, and so no page has to be touched. */
#define LIST_RESERVE_ANEW(list, n)                                                                 \
    ((size_t)(n) > (list)->capacity ? (void)LIST_FREE(list) : (void)0, LIST_RESERVE(list, n))
#define LIST_RESIZE(list, n) (LIST_RESERVE(list, n), (list)->count = (n))
#define LIST_APPEND(list, ...)                                                                     \
    (LIST_RESERVE(list, (list)->count + 1), (list)->items[(list)->count++] = (__VA_ARGS__))
#define LIST_FREE(list)                                                                            \
    (free((list)->items), (list)->items = NULL, (list)->count = (list)->capacity = 0)

#endif
