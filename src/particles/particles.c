#include "particles/particles.h"

typedef struct {
    const char *name;
    size_t offset;
    int components;
    FieldType type;
    FieldGroup group;
    bool scratch;
} FieldRow;

#define FIELD(member, kind, owner)                                                                 \
    .name = #member, .offset = offsetof(Particles, member),                                        \
    .components = sizeof(((Particles *)0)->member) / (sizeof(void *)), .type = FIELD_##kind,       \
    .group = FIELDS_##owner

/* The field table. Checkpoints store the persistent fields under these names. */
// NOLINTBEGIN(bugprone-sizeof-expression)
static const FieldRow fields[] = {
    {FIELD(id, U64, MOTION)},
    {FIELD(type, U8, MOTION)},
    {FIELD(mass, FLOAT, MOTION)},
    {FIELD(position, U64, MOTION)},
    {FIELD(velocity, DOUBLE, MOTION)},
    {FIELD(acceleration, FLOAT, MOTION)},
    {FIELD(step_begin, I64, MOTION)},
    {FIELD(step_end, I64, MOTION)},
    {FIELD(step_limit, FLOAT, MOTION)},
    {FIELD(criterion, U8, MOTION), .scratch = true},
    {FIELD(work, FLOAT, MOTION)},
    {FIELD(next_acceleration, FLOAT, MOTION), .scratch = true},

    {FIELD(potential, FLOAT, GRAVITY)},
    {FIELD(gravity_pull, FLOAT, GRAVITY)},
    {FIELD(ambient_pull, FLOAT, GRAVITY)},
    {FIELD(steepness, FLOAT, GRAVITY)},
    {FIELD(softening_term, FLOAT, SOFTENING)},
    {FIELD(self_gravity_step, FLOAT, GRAVITY)},
    {FIELD(external_step, FLOAT, EXTERNAL)},

    {FIELD(energy, DOUBLE, GAS)},
    {FIELD(heating, FLOAT, GAS)},
    {FIELD(support, FLOAT, GAS)},
    {FIELD(density, FLOAT, GAS)},
    {FIELD(expansion, FLOAT, GAS)},
    {FIELD(grad_h, FLOAT, GAS)},
    {FIELD(latest_neighbor, FLOAT, GAS)},
    {FIELD(next_heating, FLOAT, GAS), .scratch = true},

    {FIELD(partition, FLOAT, NORMALIZED)},
    {FIELD(gradient_factor, FLOAT, NORMALIZED)},
    {FIELD(gradient_beta, FLOAT, NORMALIZED)},

    {FIELD(jerk, FLOAT, JERK)},

    {FIELD(balsara, FLOAT, CLASSIC)},

    {FIELD(shock_switch, FLOAT, MODERN)},
    {FIELD(matrices, I32, MODERN)},
    {FIELD(matrix_rates, I32, MODERN)},

    {FIELD(xsph_shift, FLOAT, LIQUID), .scratch = true},
    {FIELD(surface_normal, FLOAT, COLOR)},
    {FIELD(color_slope, FLOAT, COLOR)},
    {FIELD(surface_weight, FLOAT, COLOR)},
};
// NOLINTEND(bugprone-sizeof-expression)

size_t particles_columns(Particles *particles, Column columns[MOST_COLUMNS])
{
    static const size_t sizes[] = {[FIELD_U8] = 1,  [FIELD_I32] = 4,   [FIELD_U64] = 8,
                                   [FIELD_I64] = 8, [FIELD_FLOAT] = 4, [FIELD_DOUBLE] = 8};
    size_t count = 0;
    for (const FieldRow *row = fields; row < fields + COUNT_OF(fields); row++) {
        if (!(particles->groups & row->group))
            continue;
        void **arrays = (void **)((char *)particles + row->offset);
        for (int k = 0; k < row->components; k++)
            columns[count++] =
                (Column){row->name, k, row->type, sizes[row->type], !row->scratch, &arrays[k]};
    }
    return count;
}

void *column_allocate(const Particles *particles, const Column *column, size_t count)
{
    if (count > MOST_PARTICLES_PER_RANK)
        error_abort("one rank would hold %zu particles, and the limit is %d; use more ranks", count,
                    MOST_PARTICLES_PER_RANK);
    size_t room = leaves_for(count) * LEAF_SIZE;
    char *data = memory_allocate(room, column->item_size);
    int filling = column->data == (void *const *)&particles->type ? TYPE_NONE : 0;
    memset(data + count * column->item_size, filling, (room - count) * column->item_size);
    return data;
}

void particles_allocate(Particles *particles, unsigned groups, size_t count)
{
    *particles = (Particles){.count = count, .groups = groups};
    Column columns[MOST_COLUMNS];
    for (size_t c = particles_columns(particles, columns); c-- > 0;)
        *columns[c].data =
            memset(column_allocate(particles, &columns[c], count), 0, count * columns[c].item_size);
}

void particles_free(Particles *particles)
{
    Column columns[MOST_COLUMNS];
    for (size_t c = particles_columns(particles, columns); c-- > 0;)
        free(*columns[c].data);
    *particles = (Particles){0};
}

size_t particles_bytes_each(unsigned groups)
{
    Particles none = {.groups = groups};
    Column columns[MOST_COLUMNS];
    size_t bytes = 0;
    for (size_t c = particles_columns(&none, columns); c-- > 0;)
        bytes += columns[c].item_size;
    return bytes;
}

static int compare_indices(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

void indices_sort_unique(IndexList *indices)
{
    if (indices->count == 0)
        return;
    qsort(indices->items, indices->count, sizeof *indices->items, compare_indices);
    size_t kept = 1;
    for (size_t k = 1; k < indices->count; k++)
        if (indices->items[k] != indices->items[kept - 1])
            indices->items[kept++] = indices->items[k];
    indices->count = kept;
}
