/* A merge sort, in which each thread makes a few consecutive keys of the result. */
#ifndef ASPHODEL_BACKEND_GPU_SORT_KERNELS_H
#define ASPHODEL_BACKEND_GPU_SORT_KERNELS_H

#include "backend/gpu/thread.h"
#include "tree/order_key.h"

enum { KEYS_OF_THREAD = 8 };

/* A thread for each particle. */
typedef struct {
    OrderRule rule;
    OrderKey *keys;
    uint32_t *removed; /* their number */
} KeyMaking;

DECLARE_DEVICE_KERNEL(ThreadKernel, make_keys);

typedef struct {
    OrderKey *keys, *merged;
    size_t count;
    size_t run;        /* every so many keys are in order */
    uint32_t *sources; /* for the last kernel */
} Merge;

/* Makes the first runs, in place. */
DECLARE_DEVICE_KERNEL(ThreadKernel, sort_few_keys);
/* Joins the runs in pairs. */
DECLARE_DEVICE_KERNEL(ThreadKernel, merge_keys);
/* A thread for each key, which notes where its particle was. */
DECLARE_DEVICE_KERNEL(ThreadKernel, note_sources);

#endif
