/* Kernels that only move bytes about. */
#ifndef ASPHODEL_BACKEND_GPU_MOVES_H
#define ASPHODEL_BACKEND_GPU_MOVES_H

#include "backend/gpu/thread.h"

/* Between some rows of an array and the same rows end to end. */
typedef struct {
    uint32_t *rows, *packed;
    const uint32_t *which;
    size_t row_words;
    bool gathers; /* into `packed` */
} RowMove;

/* A thread for each packed word. */
DECLARE_DEVICE_KERNEL(ThreadKernel, move_rows);

/* A leaf's part of a column is a row. */
typedef struct {
    size_t offset;    /* of its address in Particles */
    size_t row_words; /* of a leaf */
    size_t first;     /* its rows' first packed word */
} MovedColumn;

typedef struct {
    const MovedColumn *columns;
    size_t column_count;
    const uint32_t *leaves;
    size_t leaf_count;
    uint32_t *packed;
    bool gathers;
} LeafMove;

/* A thread for each column and leaf. */
DECLARE_DEVICE_KERNEL(ThreadKernel, move_leaves);

/* Item k is taken from place `from[k]` of `old`, which `more` continues. */
typedef struct {
    void *fresh;
    const void *old, *more;
    size_t old_count, item_size;
    const uint32_t *from;
} ItemMove;

DECLARE_DEVICE_KERNEL(ThreadKernel, move_items);

#endif
