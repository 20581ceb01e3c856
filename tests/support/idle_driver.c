/* Stands in for NVIDIA's libcuda.so.1, with cards that have memory and run no kernel.
 *
 *   IDLE_CARDS        the numbers of the cards that this process sees, a digit each
 *   IDLE_CAPABILITY   their compute capability
 *   IDLE_BYTES        their memory
 *   IDLE_TAKEN        a file that gets the number of each card that is taken */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/gpu/cuda_api.h"

#define DECLARE(name, ...) CudaResult cu##name(__VA_ARGS__);
CUDA_FUNCTIONS(DECLARE)

enum { LAUNCH_FAILED = 719, MOST_BLOCKS = 4096 };

static size_t used_bytes, block_count;
static void *blocks[MOST_BLOCKS];

static size_t setting(const char *name, size_t usual)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : usual;
}

static const char *cards(void)
{
    const char *digits = getenv("IDLE_CARDS");
    return digits ? digits : "";
}

static size_t all_bytes_of_card(void)
{
    return setting("IDLE_BYTES", 1000000000);
}

// NOLINTBEGIN(misc-unused-parameters): the driver's signatures
#pragma GCC diagnostic ignored "-Wunused-parameter"

CudaResult cuInit(unsigned flags)
{
    return *cards() ? CUDA_OK : CUDA_NO_DEVICE;
}

CudaResult cuGetErrorString(CudaResult result, const char **text)
{
    *text = result == LAUNCH_FAILED ? "unspecified launch failure" : "another error";
    return CUDA_OK;
}

CudaResult cuDeviceGetCount(int *count)
{
    *count = (int)strlen(cards());
    return CUDA_OK;
}

CudaResult cuDeviceGet(int *device, int number)
{
    *device = number;
    return CUDA_OK;
}

CudaResult cuDeviceGetName(char *name, int size, int device)
{
    snprintf(name, (size_t)size, "Idle Card");
    return CUDA_OK;
}

CudaResult cuDeviceGetUuid_v2(CudaUuid *uuid, int device)
{
    *uuid = (CudaUuid){{cards()[device]}};
    return CUDA_OK;
}

CudaResult cuDeviceGetAttribute(int *value, int attribute, int device)
{
    *value = (int)setting("IDLE_CAPABILITY", 9);
    return CUDA_OK;
}

CudaResult cuDevicePrimaryCtxRetain(void **context, int device)
{
    const char *path = getenv("IDLE_TAKEN");
    FILE *file = path ? fopen(path, "a") : NULL;
    if (file) {
        fputc(cards()[device], file);
        fclose(file);
    }
    return CUDA_OK;
}

CudaResult cuMemGetInfo_v2(size_t *free_bytes, size_t *all_bytes)
{
    *all_bytes = all_bytes_of_card();
    *free_bytes = *all_bytes - used_bytes;
    return CUDA_OK;
}

CudaResult cuMemAlloc_v2(void **block, size_t bytes)
{
    if (used_bytes + bytes > all_bytes_of_card() || block_count == MOST_BLOCKS)
        return CUDA_OUT_OF_MEMORY;
    used_bytes += bytes;
    *block = blocks[block_count++] = malloc(bytes);
    return CUDA_OK;
}

CudaResult cuCtxSynchronize(void)
{
    return LAUNCH_FAILED;
}

#define SUCCEEDS(name, ...)                                                                        \
    CudaResult cu##name(__VA_ARGS__)                                                               \
    {                                                                                              \
        return CUDA_OK;                                                                            \
    }

SUCCEEDS(DevicePrimaryCtxRelease_v2, int device)
SUCCEEDS(CtxSetCurrent, void *context)
SUCCEEDS(ModuleLoadDataEx, void **module, const void *text, unsigned count, int *options,
         void **values)
SUCCEEDS(ModuleUnload, void *module)
SUCCEEDS(ModuleGetFunction, void **function, void *module, const char *name)
SUCCEEDS(MemFree_v2, void *block)
SUCCEEDS(MemcpyHtoD_v2, void *to, const void *from, size_t bytes)
SUCCEEDS(MemcpyDtoH_v2, void *to, const void *from, size_t bytes)
SUCCEEDS(MemcpyDtoD_v2, void *to, const void *from, size_t bytes)
SUCCEEDS(MemsetD8_v2, void *start, unsigned char byte, size_t bytes)
SUCCEEDS(LaunchKernel, void *function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
         unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,
         void *stream, void **arguments, void **extra)
// NOLINTEND(misc-unused-parameters)
