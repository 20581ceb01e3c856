/* A list of structs whose type only its owner knows, for code that saves or writes them. */
#ifndef ASPHODEL_BASE_ROWS_H
#define ASPHODEL_BASE_ROWS_H

#include <string.h>

#include "base/memory.h"

/* Starts as {.row_size = ...}, and is released with LIST_FREE. */
typedef struct {
    void *items;
    size_t count, capacity, row_size;
} Rows;

static inline void *rows_at(const Rows *rows, size_t index)
{
    return (char *)rows->items + index * rows->row_size;
}

/* New rows are zero. */
static inline void rows_resize(Rows *rows, size_t count)
{
    rows->items = memory_reserve(rows->items, &rows->capacity, count, rows->row_size);
    if (count > rows->count)
        memset(rows_at(rows, rows->count), 0, (count - rows->count) * rows->row_size);
    rows->count = count;
}

static inline void *rows_append(Rows *rows)
{
    rows_resize(rows, rows->count + 1);
    return rows_at(rows, rows->count - 1);
}

#endif
