/* The kernels as PTX, the text that NVIDIA's driver compiles for its card. cmake/gpu.cmake makes
 * it. */
#ifndef ASPHODEL_BACKEND_GPU_PROGRAM_H
#define ASPHODEL_BACKEND_GPU_PROGRAM_H

#include "backend/gpu/thread.h"

/* Each entry takes the `state`, `constants`, `job` and `threads` of a Launch. */
typedef struct {
    AnyKernel *kernel; /* its copy on the host */
    const char *entry;
} ProgramEntry;

typedef struct {
    const char *text; /* NULL in a build without ASPHODEL_GPU */
    const ProgramEntry *entries;
    size_t count;
} Program;

extern const Program gpu_program;

/* The compute capability that the program needs. */
enum { LEAST_CAPABILITY = 7 };

#endif
