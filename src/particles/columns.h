/* The arrays of Particles that a run has, for code that treats them all alike. */
#ifndef ASPHODEL_PARTICLES_COLUMNS_H
#define ASPHODEL_PARTICLES_COLUMNS_H

#include "particles/indices.h"

/* One array. A vector field has three. */
typedef struct {
    const char *name; /* of its field, in checkpoints */
    int component;
    FieldType type;
    bool is_scratch; /* neither migrated nor kept in a checkpoint */
    size_t offset;   /* of its address in Particles */
} Column;

/* Starts as {0}. */
typedef struct {
    LIST_OF(Column) list;
    int of_modules; /* how many of Particles.of_modules are taken */
} Columns;

/* Those of every run, and those that come with gas. */
void columns_add_core(Columns *columns, bool has_gas);
void columns_add_jerk(Columns *columns);
void columns_add_ended_ticks(Columns *columns);

/* Adds a column for each component, and returns the place of the first in Particles.of_modules. */
int columns_add(Columns *columns, const char *name, int components, FieldType type,
                bool is_scratch);

#define FOR_EACH_COLUMN(column, columns)                                                           \
    for (const Column *(column) = (columns)->list.items;                                           \
         (column) < (columns)->list.items + (columns)->list.count; (column)++)

size_t column_item_size(const Column *column);

static inline void **column_address(Particles *particles, const Column *column)
{
    return (void **)((char *)particles + column->offset);
}

/* The bytes that fill the last leaf. */
static inline uint8_t column_filling(const Column *column)
{
    return column->offset == offsetof(Particles, type) ? TYPE_NONE : 0;
}

/* Room for `count` particles in whole leaves. Only the filling of the last leaf is set. */
void *column_allocate(const Column *column, size_t count);
void column_free(void *data);
/* Sets that filling in a block that has the room, and returns the block. */
void *column_pad(const Column *column, void *data, size_t count);

size_t columns_bytes_each(const Columns *columns, bool with_scratch);

/* All fields start as zero, and a column takes memory only once it is written. */
void particles_allocate(Particles *particles, const Columns *columns, size_t count);
void particles_free(Particles *particles, const Columns *columns);

/* Zeroes the scratch columns, which gives their memory back until they are written again. */
void particles_clear_scratch(Particles *particles, const Columns *columns);

/* Puts a copy of each of `originals` after the last particle. */
void particles_append_copies(Particles *particles, const Columns *columns,
                             const IndexList *originals);

#endif
