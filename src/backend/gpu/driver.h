/* The few operations that a GPU offers, whether real or emulated. Each has ended when it returns,
 * as far as the next can tell, and ends the run with a message if it fails. */
#ifndef ASPHODEL_BACKEND_GPU_DRIVER_H
#define ASPHODEL_BACKEND_GPU_DRIVER_H

#include "backend/gpu/thread.h"
#include "base/error.h"

/* The three addresses are on the device. */
typedef struct {
    Carrier *carrier;
    AnyKernel *kernel;
    const State *state;
    const void *constants, *job;
    size_t threads;
} Launch;

typedef enum { COPY_TO_DEVICE, COPY_TO_HOST, COPY_WITHIN_DEVICE } CopyDirection;

/* The first member of a driver's own struct. No size is zero. */
typedef struct Driver Driver;
struct Driver {
    void *(*allocate)(Driver *driver, size_t bytes);
    void (*discard)(Driver *driver, void *block);
    void (*copy)(Driver *driver, CopyDirection direction, void *to, const void *from, size_t bytes);
    void (*fill)(Driver *driver, void *start, uint8_t byte, size_t bytes);
    void (*launch)(Driver *driver, const Launch *launch);
    /* With what the driver keeps for itself and for the threads; 0 if that is not known. */
    size_t (*bytes_in_use)(Driver *driver);
    void (*close)(Driver *driver);
    bool is_emulated;
    char name[128];
};

/* Runs the kernels on the host, in memory of their own. */
Driver *emulated_open(void);

/* Collective. Refuses unless every rank can have an NVIDIA card of its own. */
bool cuda_check(MPI_Comm comm, Error *error);

/* Collective, once that check has passed. */
Driver *cuda_open(MPI_Comm comm);

#endif
