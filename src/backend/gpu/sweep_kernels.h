/* The kernels around those of a pass over pairs. */
#ifndef ASPHODEL_BACKEND_GPU_SWEEP_KERNELS_H
#define ASPHODEL_BACKEND_GPU_SWEEP_KERNELS_H

#include "backend/gpu/space.h"

/* A thread for each of some local leaves. */
typedef struct {
    uint8_t *status;
    Selection leaves;
} LeafMarks;

DECLARE_DEVICE_KERNEL(ThreadKernel, expire_leaves);
DECLARE_DEVICE_KERNEL(ThreadKernel, want_leaves);

/* A thread for each target. */
typedef struct {
    SearchSpace space;
    Selection targets;
    /* For the second kernel, which appends the probes of the leaves that reach into this tree. */
    Tree territories;
    Probe *probes;
    uint32_t *probe_count;
} Scouting;

DECLARE_DEVICE_KERNEL(ThreadKernel, want_near_leaves);
DECLARE_DEVICE_KERNEL(ThreadKernel, probe_borders);

typedef struct {
    int64_t tick;
    uint32_t record; /* which is a local particle's index too */
} Sleeper;

/* Counts them all, and lists as many as there is room for. */
typedef struct {
    int64_t ratio;
    size_t floats;
    Sleeper *items;
    size_t room;
    uint64_t *count;
} SleeperList;

DECLARE_DEVICE_KERNEL(PairKernel, note_sleepers);

/* A thread for each sleeper, whose bit it sets if its step ends sooner now. */
typedef struct {
    const Sleeper *items;
    uint32_t *woken;
} Waking;

DECLARE_DEVICE_KERNEL(ThreadKernel, wake_sleepers);

#endif
