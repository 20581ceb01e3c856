#include "backend/gpu/device.h"

#include "backend/gpu/carriers.h"
#include "backend/gpu/moves.h"

Device *device_create(Driver *driver, Domain *domain, State *host)
{
    Device *device = NEW_ARRAY(Device, 1);
    *device = (Device){.driver = driver,
                       .domain = domain,
                       .host = host,
                       .loan = {.has_all = true, .changes_all = true}};
    return device;
}

void device_free(Device *device)
{
    while (device->blocks.count > 0)
        device_discard(device, device->blocks.items[0].start);
    LIST_FREE(&device->blocks);
    LIST_FREE(&device->parcel);
    LIST_FREE(&device->loan.leaves);
    LIST_FREE(&device->loan.changed_leaves);
    device->driver->close(device->driver);
    free(device);
}

size_t device_peak_bytes(Device *device)
{
    const size_t in_use = device->driver->bytes_in_use(device->driver);
    return device->use.peak_bytes + MAX(in_use, device->use.bytes) - device->use.bytes;
}

void *device_allocate(Device *device, size_t bytes)
{
    void *block = device->driver->allocate(device->driver, MAX(bytes, 1));
    LIST_APPEND(&device->blocks, (DeviceBlock){block, bytes});
    device->use.bytes += bytes;
    device->use.peak_bytes = MAX(device->use.peak_bytes, device->use.bytes);
    return block;
}

void device_discard(Device *device, void *block)
{
    for (size_t k = 0; block && k < device->blocks.count; k++)
        if (device->blocks.items[k].start == block) {
            device->use.bytes -= device->blocks.items[k].bytes;
            device->blocks.items[k] = device->blocks.items[--device->blocks.count];
            device->driver->discard(device->driver, block);
            return;
        }
}

void device_put(Device *device, void *to, const void *from, size_t bytes)
{
    device->use.copied_bytes += (int64_t)bytes;
    if (bytes > 0)
        device->driver->copy(device->driver, COPY_TO_DEVICE, to, from, bytes);
}

void device_get(Device *device, void *to, const void *from, size_t bytes)
{
    device->use.copied_bytes += (int64_t)bytes;
    if (bytes > 0)
        device->driver->copy(device->driver, COPY_TO_HOST, to, from, bytes);
}

void device_copy(Device *device, void *to, const void *from, size_t bytes)
{
    if (bytes > 0)
        device->driver->copy(device->driver, COPY_WITHIN_DEVICE, to, from, bytes);
}

void device_fill(Device *device, void *start, uint8_t byte, size_t bytes)
{
    if (bytes > 0)
        device->driver->fill(device->driver, start, byte, bytes);
}

void *device_duplicate(Device *device, const void *from, size_t bytes)
{
    void *block = device_allocate(device, bytes);
    device_put(device, block, from, bytes);
    return block;
}

/* Unlike the host's, a card's pages cost memory before they are touched, so a list grows little. */
void *device_reserve(Device *device, void *block, size_t *capacity, size_t count, size_t size,
                     size_t kept)
{
    if (block && count <= *capacity)
        return block;
    if (kept == 0)
        device_discard(device, block);
    *capacity = count + count / 8;
    void *larger = device_allocate(device, *capacity * size);
    if (kept > 0) {
        device_copy(device, larger, block, kept * size);
        device_discard(device, block);
    }
    return larger;
}

void *device_result(Device *device, size_t bytes)
{
    DEVICE_RESIZE(device, &device->result, bytes);
    device_fill(device, device->result.items, 0, bytes);
    return device->result.items;
}

Selection device_select(Device *device, const IndexList *list, IndexList *room)
{
    if (list->count == 0)
        return (Selection){0};
    if (list->items[list->count - 1] - list->items[0] == list->count - 1)
        return (Selection){NULL, list->items[0], list->count};
    DEVICE_ASSIGN(device, room, list->items, list->count);
    return (Selection){room->items, 0, list->count};
}

void device_list_bits(Device *device, const uint32_t *words, size_t count, IndexList *numbers)
{
    uint32_t *bits = NEW_ARRAY(uint32_t, words_for(count));
    device_get(device, bits, words, words_for(count) * sizeof *bits);
    for (uint32_t word = 0; word < words_for(count); word++)
        FOR_EACH_BIT (bit, bits[word])
            LIST_APPEND(numbers, 32 * word + bit);
    free(bits);
}

static RowMove prepare_rows(Device *device, const void *rows, size_t row_bytes,
                            const IndexList *which, bool gathers)
{
    DEVICE_ASSIGN(device, &device->indices, which->items, which->count);
    DEVICE_RESIZE(device, &device->transit, which->count * row_bytes);
    return (RowMove){(uint32_t *)rows, (uint32_t *)device->transit.items, device->indices.items,
                     row_bytes / sizeof(uint32_t), gathers};
}

void device_get_rows(Device *device, void *to, const void *rows, size_t row_bytes,
                     const IndexList *which)
{
    const RowMove move = prepare_rows(device, rows, row_bytes, which, true);
    device_run(device, move_rows_device, CONSTANTS(move), which->count * move.row_words);
    device_get(device, to, move.packed, which->count * row_bytes);
}

void device_put_rows(Device *device, void *rows, const void *from, size_t row_bytes,
                     const IndexList *which)
{
    const RowMove move = prepare_rows(device, rows, row_bytes, which, false);
    device_put(device, move.packed, from, which->count * row_bytes);
    device_run(device, move_rows_device, CONSTANTS(move), which->count * move.row_words);
}

/* Returns where in the parcel the copy stands. */
static size_t add_to_parcel(Bytes *parcel, const void *data, size_t bytes)
{
    const size_t start = (parcel->count + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    LIST_RESIZE(parcel, start + bytes);
    if (bytes > 0)
        memcpy(parcel->items + start, data, bytes);
    return start;
}

/* Puts the arrays of the constants after all else, and their addresses on the device into the copy
 * of the constants. Makes room there for the parcel. */
static void add_arrays(Device *device, Constants constants, size_t constants_at)
{
    Bytes *parcel = &device->parcel;
    ConstantArray arrays[MOST_CONSTANT_ARRAYS] = {{0}};
    size_t array_at[MOST_CONSTANT_ARRAYS] = {0};
    if (constants.list_arrays)
        constants.list_arrays(constants.data, arrays);
    for (size_t k = 0; k < MOST_CONSTANT_ARRAYS; k++) {
        const void *array = arrays[k].member ? *(const void *const *)arrays[k].member : NULL;
        if (array)
            array_at[k] = add_to_parcel(parcel, array, arrays[k].bytes);
    }
    DEVICE_RESIZE(device, &device->arguments, parcel->count);
    for (size_t k = 0; k < MOST_CONSTANT_ARRAYS; k++)
        if (array_at[k] > 0) {
            ptrdiff_t offset = (const char *)arrays[k].member - (const char *)constants.data;
            *(char **)(parcel->items + constants_at + offset) =
                device->arguments.items + array_at[k];
            device->use.copied_bytes += (int64_t)arrays[k].bytes;
        }
}

/* One copy takes along the State, the job, the constants and their arrays. */
void device_launch(Device *device, Carrier *carrier, AnyKernel *kernel, Constants constants,
                   Constants job, size_t threads)
{
    if (threads == 0)
        return;
    Bytes *parcel = &device->parcel;
    parcel->count = 0;
    add_to_parcel(parcel, device->host, sizeof(State));
    ((State *)parcel->items)->particles = device->particles;
    const size_t job_at = add_to_parcel(parcel, job.data, job.size);
    const size_t constants_at = add_to_parcel(parcel, constants.data, constants.size);
    add_arrays(device, constants, constants_at);
    char *start = device->arguments.items;
    Driver *driver = device->driver;
    driver->copy(driver, COPY_TO_DEVICE, start, parcel->items, parcel->count);
    driver->launch(driver, &(Launch){carrier, kernel, (const State *)start, start + constants_at,
                                     start + job_at, threads});
    device->use.launches++;
}

void device_run(Device *device, ThreadKernel *kernel, Constants constants, size_t threads)
{
    device_launch(device, carry_ThreadKernel, (AnyKernel *)kernel, constants, (Constants){0},
                  threads);
}
