/* The kernels that keep the neighbor tree, and that ask it. */
#ifndef ASPHODEL_BACKEND_GPU_TREE_KERNELS_H
#define ASPHODEL_BACKEND_GPU_TREE_KERNELS_H

#include "backend/gpu/space.h"

/* A thread for each of some nodes, counted through all levels. */
typedef struct {
    Tree tree;
    Selection nodes;
} NodeWork;

DECLARE_DEVICE_KERNEL(ThreadKernel, clear_nodes);
DECLARE_DEVICE_KERNEL(ThreadKernel, drift_nodes);

/* A thread for each of some children on one level, whose nodes have drifted to now. */
typedef struct {
    Tree tree;
    int level;
    Selection children;
} Refit;

DECLARE_DEVICE_KERNEL(ThreadKernel, refit_children);

/* A thread for each word of 32 leaves. */
typedef struct {
    Tree tree;
    uint32_t *bits;
} DueLeaves;

DECLARE_DEVICE_KERNEL(ThreadKernel, mark_due_leaves);

typedef struct {
    uint32_t first, count;
} LeafRange;

/* A thread for each range. */
typedef struct {
    Tree tree;
    const LeafRange *ranges;
    size_t count;
    Bounds *bounds;
} RangeBounds;

DECLARE_DEVICE_KERNEL(ThreadKernel, bound_ranges);

/* A thread for each probe, which sets the bits of the leaves that it reaches in its asker's row. */
typedef struct {
    Tree tree;
    SearchRule rule;
    const Probe *probes;
    const uint32_t *askers;
    size_t count;
    uint32_t *bits;
} Inquiry;

DECLARE_DEVICE_KERNEL(ThreadKernel, mark_reached_leaves);

#endif
