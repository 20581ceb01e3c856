/* The tree of tree/tree.h with its nodes on the device. The host knows only its shape. */
#ifndef ASPHODEL_BACKEND_GPU_TREE_H
#define ASPHODEL_BACKEND_GPU_TREE_H

#include "backend/gpu/device.h"
#include "backend/gpu/tree_kernels.h"

/* These do what those of tree/tree.h do, for the particles on the device and now. */
void device_tree_build(Device *device, Tree *tree);
void device_tree_refit(Device *device, const Tree *tree, const IndexList *leaves);
void device_tree_drift(Device *device, const Tree *tree);
void device_tree_free(Device *device, Tree *tree);
int64_t device_tree_next_tick(Device *device, const Tree *tree);
void device_tree_due_leaves(Device *device, const Tree *tree, IndexList *leaves);

/* Around each of the ranges, in a new block. */
Bounds *device_tree_bounds(Device *device, const Tree *tree, const LeafRange *ranges, size_t count);

/* Appends to reached[a] the leaves that any probe of the a-th range reaches. */
void device_tree_reach(Device *device, const Tree *tree, const SearchRule *rule,
                       const Probe *probes, const MessageRanges *askers, IndexList *reached);

/* Makes `tree` a copy of one of the host. */
void device_tree_assign(Device *device, Tree *tree, const Tree *of_host);

#endif
