/* The Driver of a real card. */
#include "backend/gpu/cuda_api.h"
#include "backend/gpu/driver.h"
#include "backend/gpu/program.h"
#include "base/memory.h"

/* Few, because a thread of a pair loop takes many registers, and a sparse step has few threads. */
enum { THREADS_IN_BLOCK = 64 };

typedef struct {
    Driver driver;
    Card card;
    void *context, *module;
    void **functions; /* for each entry of the program; NULL until it is needed */
} Cuda;

static _Noreturn void out_of_memory(const Cuda *cuda, const char *what)
{
    size_t free_bytes = 0, all_bytes = 0;
    cuda->card.cu.MemGetInfo_v2(&free_bytes, &all_bytes);
    error_abort("out of memory on the %s: cannot %s, with %.4g of %.4g MB free; use more cards, or "
                "parallel.device: cpu",
                cuda->driver.name, what, (double)free_bytes / 1e6, (double)all_bytes / 1e6);
}

/* `what` goes after "cannot". */
static void check(const Cuda *cuda, CudaResult result, const char *what)
{
    if (result == CUDA_OUT_OF_MEMORY)
        out_of_memory(cuda, what);
    if (result != CUDA_OK)
        error_abort("the %s failed: cannot %s (%s); any checkpoint is intact, and "
                    "parallel.device: cpu gives the same result",
                    cuda->driver.name, what, cuda_explain(&cuda->card.cu, result));
}

/* A user of the library may call it from any thread, and use other cards in between. */
static const CudaApi *enter(const Cuda *cuda)
{
    check(cuda, cuda->card.cu.CtxSetCurrent(cuda->context), "take the card");
    return &cuda->card.cu;
}

static void *allocate(Driver *driver, size_t bytes)
{
    const Cuda *cuda = (Cuda *)driver;
    void *block = NULL;
    CudaResult result = enter(cuda)->MemAlloc_v2(&block, bytes);
    if (result != CUDA_OK)
        check(cuda, result, memory_format("allocate %.4g MB more", (double)bytes / 1e6));
    return block;
}

static void discard(Driver *driver, void *block)
{
    const Cuda *cuda = (Cuda *)driver;
    check(cuda, enter(cuda)->MemFree_v2(block), "give back memory");
}

static void copy(Driver *driver, CopyDirection direction, void *to, const void *from, size_t bytes)
{
    const Cuda *cuda = (Cuda *)driver;
    const CudaApi *cu = enter(cuda);
    CudaResult result = direction == COPY_TO_DEVICE ? cu->MemcpyHtoD_v2(to, from, bytes)
                        : direction == COPY_TO_HOST ? cu->MemcpyDtoH_v2(to, from, bytes)
                                                    : cu->MemcpyDtoD_v2(to, from, bytes);
    check(cuda, result, "copy memory");
}

static void fill(Driver *driver, void *start, uint8_t byte, size_t bytes)
{
    const Cuda *cuda = (Cuda *)driver;
    check(cuda, enter(cuda)->MemsetD8_v2(start, byte, bytes), "fill memory");
}

static size_t entry_of(AnyKernel *kernel)
{
    for (size_t k = 0; k < gpu_program.count; k++)
        if (gpu_program.entries[k].kernel == kernel)
            return k;
    error_abort("a module's kernel was not compiled for the GPU; declare it with DECLARE_KERNEL in "
                "a header, or use parallel.device: cpu");
}

/* Waits for the kernel, so that a failure and the time go to the right one. */
static void launch(Driver *driver, const Launch *given)
{
    const Cuda *cuda = (Cuda *)driver;
    const CudaApi *cu = enter(cuda);
    const size_t entry = entry_of(given->kernel);
    const char *name = gpu_program.entries[entry].entry;
    void **function = &cuda->functions[entry];
    CudaResult result = *function ? CUDA_OK : cu->ModuleGetFunction(function, cuda->module, name);
    Launch call = *given;
    void *arguments[] = {(void *)&call.state, (void *)&call.constants, (void *)&call.job,
                         &call.threads};
    const unsigned blocks = (unsigned)((call.threads - 1) / THREADS_IN_BLOCK + 1);
    result = result ? result
                    : cu->LaunchKernel(*function, blocks, 1, 1, THREADS_IN_BLOCK, 1, 1, 0, NULL,
                                       arguments, NULL);
    result = result ? result : cu->CtxSynchronize();
    if (result != CUDA_OK)
        check(cuda, result, memory_format("run %s", name));
}

static size_t bytes_in_use(Driver *driver)
{
    const Cuda *cuda = (Cuda *)driver;
    size_t free_bytes = 0, all_bytes = 0;
    check(cuda, enter(cuda)->MemGetInfo_v2(&free_bytes, &all_bytes), "count its memory");
    return all_bytes - free_bytes;
}

static void close_driver(Driver *driver)
{
    Cuda *cuda = (Cuda *)driver;
    enter(cuda)->ModuleUnload(cuda->module);
    cuda->card.cu.DevicePrimaryCtxRelease_v2(cuda->card.device);
    free((void *)cuda->functions);
    free(cuda);
}

static void load_program(Cuda *cuda)
{
    char log[256] = "";
    int options[] = {CUDA_JIT_ERROR_LOG, CUDA_JIT_ERROR_LOG_BYTES};
    void *values[] = {log, (void *)(sizeof log - 1)};
    CudaResult result = enter(cuda)->ModuleLoadDataEx(&cuda->module, gpu_program.text,
                                                      COUNT_OF(options), options, values);
    log[strcspn(log, "\n")] = '\0';
    if (result != CUDA_OK)
        check(cuda, result, memory_format("compile the kernels%s%s", *log ? ": " : "", log));
    cuda->functions = NEW_ZEROED(void *, gpu_program.count);
}

bool cuda_check(MPI_Comm comm, Error *error)
{
    if (!gpu_program.text)
        return error_set(error, STATUS_BAD_INPUT,
                         "this program was built without GPUs; build it with -DASPHODEL_GPU=ON");
    return card_choose(comm, &(Card){0}, error);
}

Driver *cuda_open(MPI_Comm comm)
{
    Cuda *cuda = NEW_ZEROED(Cuda, 1);
    cuda->driver =
        (Driver){allocate, discard, copy, fill, launch, bytes_in_use, close_driver, false, "GPU"};
    Error error = {0};
    if (!card_choose(comm, &cuda->card, &error))
        error_abort("%s", error.message);
    const Card *card = &cuda->card;
    card->cu.DeviceGetName(cuda->driver.name, sizeof cuda->driver.name, card->device);
    check(cuda, card->cu.DevicePrimaryCtxRetain(&cuda->context, card->device), "take the card");
    load_program(cuda);
    return &cuda->driver;
}
