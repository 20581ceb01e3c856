/* A GPU's memory and its launches, for the back end and for modules whose tasks run there.
 *
 * The particles are the device's unless the host has fetched them, so a task calls
 * device_take_particles before its kernels. */
#ifndef ASPHODEL_BACKEND_GPU_DEVICE_H
#define ASPHODEL_BACKEND_GPU_DEVICE_H

#include "backend/gpu/driver.h"
#include "engine/backend.h"

/* What the host has of the particles since the device last changed any. */
typedef struct {
    bool has_all, changes_all;
    IndexList leaves, changed_leaves; /* unless it has or changes all */
    bool changes_have_ended;
} Loan;

typedef LIST_OF(char) Bytes;

typedef struct {
    void *start;
    size_t bytes;
} DeviceBlock;

/* So far. */
typedef struct {
    int64_t launches;
    int64_t copied_bytes; /* to and from the host, without the launches' State and constants */
    size_t bytes, peak_bytes;
} DeviceUse;

struct Device {
    Driver *driver;
    Domain *domain;
    State *host;
    Particles particles; /* with the columns' addresses on the device */
    size_t room;         /* for so many particles */
    Loan loan;

    DeviceUse use;
    LIST_OF(DeviceBlock) blocks; /* all that are allocated */
    Bytes parcel;                /* on the host: what the next launch takes along */
    /* On the device. */
    Bytes arguments, result, transit;
    IndexList indices;
};

/* Takes over the driver. The host has all particles at first. */
Device *device_create(Driver *driver, Domain *domain, State *host);
/* With all blocks that are left, so a module need not free its own at the end. */
void device_free(Device *device);

/* The most that the blocks have taken, and what the driver takes beside them. */
size_t device_peak_bytes(Device *device);

/* Any size may be zero, and any block NULL. */
void *device_allocate(Device *device, size_t bytes);
void device_discard(Device *device, void *block);
void device_put(Device *device, void *to, const void *from, size_t bytes);
void device_get(Device *device, void *to, const void *from, size_t bytes);
void device_copy(Device *device, void *to, const void *from, size_t bytes);
void device_fill(Device *device, void *start, uint8_t byte, size_t bytes);

/* A new block with a copy of the host's bytes. */
void *device_duplicate(Device *device, const void *from, size_t bytes);

/* As memory_reserve, but it keeps only the first `kept` items. */
void *device_reserve(Device *device, void *block, size_t *capacity, size_t count, size_t size,
                     size_t kept);

/* For a LIST_OF whose items are on the device. */
#define DEVICE_GROW(device, list, n, kept)                                                         \
    ((list)->items =                                                                               \
         device_reserve(device, (list)->items, &(list)->capacity, n, sizeof *(list)->items, kept), \
     (list)->count = (n))
#define DEVICE_RESIZE(device, list, n) DEVICE_GROW(device, list, n, 0)
#define DEVICE_FREE(device, list)                                                                  \
    (device_discard(device, (list)->items), (list)->items = NULL,                                  \
     (list)->count = (list)->capacity = 0)

/* Sets it to the host's `n` items at `from`. */
#define DEVICE_ASSIGN(device, list, from, n)                                                       \
    (DEVICE_RESIZE(device, list, n),                                                               \
     device_put(device, (list)->items, from, (n) * sizeof *(list)->items))

/* Zeros for a kernel to add to or fill. They hold until the next call. */
void *device_result(Device *device, size_t bytes);

/* Of a list of the host. It takes `room` on the device, unless the indices are consecutive. */
Selection device_select(Device *device, const IndexList *list, IndexList *room);

/* Appends the numbers of the bits that are set among `count` on the device. */
void device_list_bits(Device *device, const uint32_t *words, size_t count, IndexList *numbers);

/* Between consecutive rows on the host, and the rows with the numbers `which`, in any order, of an
 * array on the device. A row is whole words of four bytes. */
void device_get_rows(Device *device, void *to, const void *rows, size_t row_bytes,
                     const IndexList *which);
void device_put_rows(Device *device, void *rows, const void *from, size_t row_bytes,
                     const IndexList *which);

/* Calls the kernel for each thread below `threads`, through its carrier. */
void device_launch(Device *device, Carrier *carrier, AnyKernel *kernel, Constants constants,
                   Constants job, size_t threads);
void device_run(Device *device, ThreadKernel *kernel, Constants constants, size_t threads);

/* As Backend.lend. */
void device_lend_particles(Device *device, const IndexList *leaves, Access access);
/* Before kernels that only read particles: sends what the host may have changed. */
void device_refresh_particles(Device *device);
/* Before kernels that change any: the same, and then the host's columns are stale. */
void device_take_particles(Device *device);
/* If the host has all particles and may change them, frees their memory on the device. */
void device_vacate_particles(Device *device);
/* After the device's columns were replaced by some for this many particles. */
void device_recount_particles(Device *device, size_t count);

#endif
