/* The kernels by which the host learns about the particles. */
#ifndef ASPHODEL_BACKEND_GPU_SURVEY_KERNELS_H
#define ASPHODEL_BACKEND_GPU_SURVEY_KERNELS_H

#include "backend/gpu/thread.h"
#include "particles/occupied.h"

typedef struct {
    uint16_t active, gas;
} LeafBits;

/* A thread for each leaf. */
typedef struct {
    Selection leaves;
    LeafBits *bits;
} ActiveSurvey;

DECLARE_DEVICE_KERNEL(ThreadKernel, mark_active);

/* Starts as zero. */
typedef struct {
    Tally work;
    int64_t least_limit; /* the bits of that float, less those of infinity */
    uint32_t flags;      /* that any has */
} Findings;

enum { BITS_OF_INFINITY = 0x7f800000 };

/* A thread for each word of 32 particles. Each kernel fills its own part of the findings. */
typedef struct {
    Selection particles;
    Findings *findings;
    unsigned flags;
    uint32_t *flagged; /* which have any of those */
} Survey;

DECLARE_DEVICE_KERNEL(ThreadKernel, survey_flags);
DECLARE_DEVICE_KERNEL(ThreadKernel, survey_work);
DECLARE_DEVICE_KERNEL(ThreadKernel, survey_step_limits);

/* A thread for each part. The particles are dealt out in turn. */
typedef struct {
    Occupied *parts;
    size_t count;
} OccupiedParts;

DECLARE_DEVICE_KERNEL(ThreadKernel, survey_occupied);

#endif
