#include "backend/gpu/driver.h"
#include "base/threads.h"

/* A card's new memory is not zero either. */
static void *allocate(Driver *driver, size_t bytes)
{
    (void)driver;
    return memset(memory_allocate(bytes, 1), UINT8_MAX, bytes);
}

static void discard(Driver *driver, void *block)
{
    (void)driver;
    free(block);
}

static void copy(Driver *driver, CopyDirection direction, void *to, const void *from, size_t bytes)
{
    (void)driver, (void)direction;
    memcpy(to, from, bytes);
}

static void fill(Driver *driver, void *start, uint8_t byte, size_t bytes)
{
    (void)driver;
    memset(start, byte, bytes);
}

/* Backward, so that a kernel which counts on the order of its threads goes wrong here too. */
static void launch(Driver *driver, const Launch *call)
{
    (void)driver;
#pragma omp parallel for schedule(dynamic,                                                         \
                                  threads_chunk(call->threads, 256)) if (call->threads > 32)
    for (size_t k = 1; k <= call->threads; k++)
        call->carrier(call->kernel, call->state, call->constants, call->job, call->threads - k);
}

static size_t bytes_in_use(Driver *driver)
{
    (void)driver;
    return 0;
}

static void close_driver(Driver *driver)
{
    free(driver);
}

Driver *emulated_open(void)
{
    Driver *driver = NEW_ARRAY(Driver, 1);
    *driver = (Driver){allocate,     discard,      copy, fill,          launch,
                       bytes_in_use, close_driver, true, "emulated GPU"};
    return driver;
}
