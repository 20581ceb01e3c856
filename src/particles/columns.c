#include "particles/columns.h"

typedef struct {
    Column first;
    int components;
} CoreRow;

#define NAMED(text, member, kind, scratch)                                                         \
    {                                                                                              \
        {text, 0, FIELD_##kind, scratch, offsetof(Particles, member)},                             \
            sizeof(((Particles *)0)->member) / (sizeof(void *))                                    \
    }
#define SAVED(member, kind) NAMED(#member, member, kind, false)
#define SCRATCH(member, kind) NAMED(#member, member, kind, true)

static const CoreRow of_all[] = {
    SAVED(id, U64),
    SAVED(type, U8),
    SAVED(mass, FLOAT),
    SAVED(position, U64),
    SAVED(velocity, DOUBLE),
    SAVED(acceleration, FLOAT),
    SAVED(step_begin, I64),
    SAVED(step_end, I64),
    SAVED(step_limit, FLOAT),
    SAVED(work, FLOAT),
    SCRATCH(criterion, U8),
    SCRATCH(flags, U16),
    SCRATCH(next_acceleration, FLOAT),
};

static const CoreRow of_gas[] = {
    SAVED(support, FLOAT), SAVED(expansion, FLOAT),
    NAMED("latest_neighbor", neighbor_ticks_left, FLOAT, false), /* its name in format 1 */
};

static void add_components(Columns *columns, Column column, int components)
{
    for (; column.component < components; column.component++, column.offset += sizeof(void *))
        LIST_APPEND(&columns->list, column);
}

void columns_add_core(Columns *columns, bool has_gas)
{
    for (size_t k = 0; k < COUNT_OF(of_all); k++)
        add_components(columns, of_all[k].first, of_all[k].components);
    for (size_t k = 0; has_gas && k < COUNT_OF(of_gas); k++)
        add_components(columns, of_gas[k].first, of_gas[k].components);
}

void columns_add_jerk(Columns *columns)
{
    const CoreRow row = SAVED(jerk, FLOAT);
    add_components(columns, row.first, row.components);
}

void columns_add_ended_ticks(Columns *columns)
{
    const CoreRow row = SCRATCH(ended_ticks, I64);
    add_components(columns, row.first, row.components);
}

int columns_add(Columns *columns, const char *name, int components, FieldType type, bool is_scratch)
{
    int first = MAX(columns->of_modules, 1);
    columns->of_modules = first + components;
    if (columns->of_modules > MOST_MODULE_COLUMNS)
        error_abort("internal error: the field %s exceeds MOST_MODULE_COLUMNS", name);
    size_t offset = offsetof(Particles, of_modules) + (size_t)first * sizeof(void *);
    add_components(columns, (Column){name, 0, type, is_scratch, offset}, components);
    return first;
}

size_t column_item_size(const Column *column)
{
    static const size_t sizes[] = {
        [FIELD_FLOAT] = 4, [FIELD_DOUBLE] = 8, [FIELD_U8] = 1, [FIELD_U16] = 2,
        [FIELD_I32] = 4,   [FIELD_U64] = 8,    [FIELD_I64] = 8};
    return sizes[column->type];
}

void *column_pad(const Column *column, void *data, size_t count)
{
    size_t room = leaves_for(count) * LEAF_SIZE, size = column_item_size(column);
    memset((char *)data + count * size, column_filling(column), (room - count) * size);
    return data;
}

void *column_allocate(const Column *column, size_t count)
{
    if (count > MOST_PARTICLES_PER_RANK)
        error_abort("one rank would hold %zu particles, and the limit is %d; use more ranks", count,
                    MOST_PARTICLES_PER_RANK);
    size_t bytes = leaves_for(count) * LEAF_SIZE * column_item_size(column);
    return column_pad(column, memory_allocate_staggered(bytes, column->offset / sizeof(void *)),
                      count);
}

void column_free(void *data)
{
    memory_discard_staggered(data);
}

size_t columns_bytes_each(const Columns *columns, bool with_scratch)
{
    size_t bytes = 0;
    FOR_EACH_COLUMN (column, columns)
        bytes += with_scratch || !column->is_scratch ? column_item_size(column) : 0;
    return bytes;
}

void particles_allocate(Particles *particles, const Columns *columns, size_t count)
{
    *particles = (Particles){.count = count};
    FOR_EACH_COLUMN (column, columns) {
        void **data = column_address(particles, column);
        *data = column_allocate(column, count);
        memory_clear(*data, count * column_item_size(column));
    }
}

void particles_clear_scratch(Particles *particles, const Columns *columns)
{
    FOR_EACH_COLUMN (column, columns)
        if (column->is_scratch)
            memory_clear(*column_address(particles, column),
                         particles->count * column_item_size(column));
}

void particles_free(Particles *particles, const Columns *columns)
{
    FOR_EACH_COLUMN (column, columns)
        column_free(*column_address(particles, column));
    *particles = (Particles){0};
}

void particles_append_copies(Particles *particles, const Columns *columns,
                             const IndexList *originals)
{
    FOR_EACH_COLUMN (column, columns) {
        size_t size = column_item_size(column);
        char *old = *column_address(particles, column);
        char *longer = column_allocate(column, particles->count + originals->count);
        char *end = mempcpy(longer, old, particles->count * size);
        for (size_t k = 0; k < originals->count; k++)
            end = mempcpy(end, old + originals->items[k] * size, size);
        *column_address(particles, column) = longer;
        column_free(old);
    }
    particles->count += originals->count;
}
