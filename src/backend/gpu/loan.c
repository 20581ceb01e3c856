/* Moves the particles between the device and the host. */
#include "backend/gpu/device.h"
#include "backend/gpu/moves.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)(start), (void)(bytes))
#define ASAN_UNPOISON_MEMORY_REGION ASAN_POISON_MEMORY_REGION
#endif

static size_t leaf_bytes(const Column *column)
{
    return LEAF_SIZE * column_item_size(column);
}

static char *on_host(const Device *device, const Column *column)
{
    return *column_address(&device->host->particles, column);
}

/* In an emulation, host code that has not fetched what it reads has to go wrong. So it finds gas,
 * which no loop skips, of absurd but finite values, which no comparison ignores. Under
 * AddressSanitizer, the very read is reported. */
static void spoil(const Device *device, size_t first_leaf, size_t leaves)
{
    enum { ABSURD = 0x7e };
    if (!device->driver->is_emulated)
        return;
    FOR_EACH_COLUMN (column, device->domain->columns) {
        char *start = on_host(device, column) + first_leaf * leaf_bytes(column);
        memset(start, column->offset == offsetof(Particles, type) ? TYPE_GAS : ABSURD,
               leaves * leaf_bytes(column));
        ASAN_POISON_MEMORY_REGION(start, leaves * leaf_bytes(column));
    }
}

static void unspoil(const Device *device, size_t first_leaf, size_t leaves)
{
    FOR_EACH_COLUMN (column, device->domain->columns)
        ASAN_UNPOISON_MEMORY_REGION(on_host(device, column) + first_leaf * leaf_bytes(column),
                                    leaves * leaf_bytes(column));
}

static void get_all(Device *device)
{
    unspoil(device, 0, leaves_for(device->particles.count));
    FOR_EACH_COLUMN (column, device->domain->columns)
        device_get(device, on_host(device, column), *column_address(&device->particles, column),
                   leaves_for(device->particles.count) * leaf_bytes(column));
}

/* The host may have changed their number. */
static void put_all(Device *device)
{
    const size_t count = device->host->particles.count, leaves = leaves_for(count);
    const bool grows = count > device->room || !device->particles.id;
    FOR_EACH_COLUMN (column, device->domain->columns) {
        void **data = column_address(&device->particles, column);
        if (grows) {
            device_discard(device, *data);
            *data = device_allocate(device, leaves * leaf_bytes(column));
        }
        device_put(device, *data, on_host(device, column), leaves * leaf_bytes(column));
    }
    device->room = grows ? leaves * LEAF_SIZE : device->room;
    device->particles.count = count;
}

static void list_columns(const void *constants, ConstantArray arrays[MOST_CONSTANT_ARRAYS])
{
    const LeafMove *move = constants;
    arrays[0] = (ConstantArray){&move->columns, move->column_count * sizeof *move->columns};
    arrays[1] = (ConstantArray){&move->leaves, move->leaf_count * sizeof *move->leaves};
}

/* Between the host's columns and the same rows end to end. */
static void move_on_host(const Device *device, const IndexList *leaves, char *packed, bool gathers)
{
    FOR_EACH_COLUMN (column, device->domain->columns) {
        const size_t bytes = leaf_bytes(column);
        for (size_t k = 0; k < leaves->count; k++, packed += bytes) {
            char *row = on_host(device, column) + leaves->items[k] * bytes;
            memcpy(gathers ? packed : row, gathers ? row : packed, bytes);
        }
    }
}

/* All columns in one copy. */
static void move_leaves(Device *device, const IndexList *leaves, bool to_host)
{
    LIST_OF(MovedColumn) columns = {0};
    size_t words = 0;
    FOR_EACH_COLUMN (column, device->domain->columns) {
        const size_t row_words = leaf_bytes(column) / sizeof(uint32_t);
        LIST_APPEND(&columns, (MovedColumn){column->offset, row_words, words});
        words += leaves->count * row_words;
    }
    const size_t bytes = words * sizeof(uint32_t);
    DEVICE_RESIZE(device, &device->transit, bytes);
    const LeafMove move = {columns.items,
                           columns.count,
                           leaves->items,
                           leaves->count,
                           (uint32_t *)device->transit.items,
                           to_host};
    char *packed = NEW_ARRAY(char, bytes);
    if (!to_host) {
        move_on_host(device, leaves, packed, true);
        device_put(device, move.packed, packed, bytes);
    }
    device_run(device, move_leaves_device, CONSTANTS_WITH_ARRAYS(move, list_columns),
               columns.count * leaves->count);
    if (to_host) {
        device_get(device, packed, move.packed, bytes);
        move_on_host(device, leaves, packed, false);
    }
    free(packed);
    LIST_FREE(&columns);
}

static void add_leaves(IndexList *leaves, const IndexList *more)
{
    IndexList merged = {0};
    indices_merge(&merged, leaves, more);
    LIST_FREE(leaves);
    *leaves = merged;
}

/* Those that the host lacks. */
static void get_leaves(Device *device, const IndexList *leaves)
{
    IndexList *held = &device->loan.leaves, lacking = {0};
    for (size_t k = 0, h = 0; k < leaves->count; k++) {
        while (h < held->count && held->items[h] < leaves->items[k])
            h++;
        if (h == held->count || held->items[h] != leaves->items[k])
            LIST_APPEND(&lacking, leaves->items[k]);
    }
    if (lacking.count == 0)
        return;
    for (size_t k = 0; k < lacking.count; k++)
        unspoil(device, lacking.items[k], 1);
    move_leaves(device, &lacking, true);
    add_leaves(held, &lacking);
    LIST_FREE(&lacking);
}

void device_lend_particles(Device *device, const IndexList *leaves, Access access)
{
    /* Beyond this share, packing them costs more than it saves. */
    enum { WORTH_ALL = 4 };
    Loan *loan = &device->loan;
    loan->changes_have_ended &= access == TO_READ;
    if (loan->changes_all)
        return;
    if (leaves && leaves->count > leaves_for(device->particles.count) / WORTH_ALL)
        leaves = NULL;
    if (!loan->has_all && leaves) {
        get_leaves(device, leaves);
    } else if (!loan->has_all) {
        device_refresh_particles(device);
        get_all(device);
        loan->has_all = true;
    }
    if (access == TO_CHANGE && leaves)
        add_leaves(&loan->changed_leaves, leaves);
    loan->changes_all = access == TO_CHANGE && !leaves;
}

void device_refresh_particles(Device *device)
{
    Loan *loan = &device->loan;
    if (loan->changes_all)
        put_all(device);
    else if (loan->changed_leaves.count > 0)
        move_leaves(device, &loan->changed_leaves, false);
    if (loan->changes_have_ended) {
        loan->changes_all = false;
        loan->changed_leaves.count = 0;
    }
}

void device_vacate_particles(Device *device)
{
    if (!device->loan.changes_all || !device->particles.id)
        return;
    FOR_EACH_COLUMN (column, device->domain->columns)
        device_discard(device, *column_address(&device->particles, column));
    device->particles = (Particles){.count = device->particles.count};
}

void device_take_particles(Device *device)
{
    Loan *loan = &device->loan;
    device_refresh_particles(device);
    if (loan->has_all)
        spoil(device, 0, leaves_for(device->particles.count));
    for (size_t k = 0; !loan->has_all && k < loan->leaves.count; k++)
        spoil(device, loan->leaves.items[k], 1);
    loan->has_all = loan->changes_all = false;
    loan->leaves.count = loan->changed_leaves.count = 0;
}

void device_recount_particles(Device *device, size_t count)
{
    if (count == device->particles.count)
        return;
    device->particles.count = count;
    particles_free(&device->host->particles, device->domain->columns);
    particles_allocate(&device->host->particles, device->domain->columns, count);
    spoil(device, 0, leaves_for(count));
}
