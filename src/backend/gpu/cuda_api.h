/* The part of NVIDIA's driver API that the back end uses. It is looked up at run time, so that the
 * build needs no toolkit and the program starts without a driver. */
#ifndef ASPHODEL_BACKEND_GPU_CUDA_API_H
#define ASPHODEL_BACKEND_GPU_CUDA_API_H

#include "base/error.h"
#include "base/macros.h"

typedef int CudaResult;
enum { CUDA_OK = 0, CUDA_OUT_OF_MEMORY = 2, CUDA_NO_DEVICE = 100 };
enum { CUDA_CAPABILITY_MAJOR = 75 };
enum { CUDA_JIT_ERROR_LOG = 5, CUDA_JIT_ERROR_LOG_BYTES = 6 };

typedef struct {
    char bytes[16];
} CudaUuid;

/* Each is named as its symbol, without the leading "cu". Addresses on the device, contexts, modules
 * and functions are all passed as pointers. */
#define CUDA_FUNCTIONS(X)                                                                          \
    X(Init, unsigned flags)                                                                        \
    X(GetErrorString, CudaResult result, const char **text)                                        \
    X(DeviceGetCount, int *count)                                                                  \
    X(DeviceGet, int *device, int number)                                                          \
    X(DeviceGetName, char *name, int size, int device)                                             \
    X(DeviceGetUuid_v2, CudaUuid *uuid, int device)                                                \
    X(DeviceGetAttribute, int *value, int attribute, int device)                                   \
    X(DevicePrimaryCtxRetain, void **context, int device)                                          \
    X(DevicePrimaryCtxRelease_v2, int device)                                                      \
    X(CtxSetCurrent, void *context)                                                                \
    X(CtxSynchronize, void)                                                                        \
    X(ModuleLoadDataEx, void **module, const void *text, unsigned count, int *options,             \
      void **values)                                                                               \
    X(ModuleUnload, void *module)                                                                  \
    X(ModuleGetFunction, void **function, void *module, const char *name)                          \
    X(MemGetInfo_v2, size_t *free_bytes, size_t *all_bytes)                                        \
    X(MemAlloc_v2, void **block, size_t bytes)                                                     \
    X(MemFree_v2, void *block)                                                                     \
    X(MemcpyHtoD_v2, void *to, const void *from, size_t bytes)                                     \
    X(MemcpyDtoH_v2, void *to, const void *from, size_t bytes)                                     \
    X(MemcpyDtoD_v2, void *to, const void *from, size_t bytes)                                     \
    X(MemsetD8_v2, void *start, unsigned char byte, size_t bytes)                                  \
    X(LaunchKernel, void *function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,       \
      unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,           \
      void *stream, void **arguments, void **extra)

#define CUDA_MEMBER(name, ...) CudaResult (*name)(__VA_ARGS__);

typedef struct {
    CUDA_FUNCTIONS(CUDA_MEMBER)
} CudaApi;

/* A rank's own card. */
typedef struct {
    CudaApi cu;
    int device;
} Card;

/* Collective. Loads the driver, and gives each rank a card that it sees and no other rank has. */
bool card_choose(MPI_Comm comm, Card *card, Error *error);

const char *cuda_explain(const CudaApi *cu, CudaResult result);

#endif
