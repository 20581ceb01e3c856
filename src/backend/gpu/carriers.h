/* The Carrier of each type of kernel, and its job. The build finds a carrier by the name of the
 * type. */
#ifndef ASPHODEL_BACKEND_GPU_CARRIERS_H
#define ASPHODEL_BACKEND_GPU_CARRIERS_H

#include "backend/gpu/space.h"

/* It has no job. */
Carrier carry_ThreadKernel;

/* Their job is a Selection of particles, with a thread for each. */
Carrier carry_ParticleKernel, carry_RunKernel;

typedef struct {
    double *values;
    size_t width;
} LeafJob;

/* A thread for each local leaf. */
Carrier carry_LeafKernel;

typedef struct {
    SearchSpace space;
    bool packs_all; /* that are stale, and not only the wanted ones */
} PackJob;

/* A thread for each local leaf. */
Carrier carry_PackKernel;

typedef struct {
    float *records; /* of the images */
    size_t floats;
    const Mirror *mirrors;
} MirrorJob;

/* A thread for each image. */
Carrier carry_MirrorKernel;

/* A thread finds up to so many candidates in its own memory, which is the fastest for that. A
 * target with more, or with images, is put off until it has a LongList. */
enum { SHORT_LIST = 192 };

typedef struct {
    uint32_t target, found, images; /* it has `found` real candidates */
    uint32_t first_image;           /* among those of one launch */
    size_t start;                   /* in the lists of one launch */
} LongList;

typedef struct {
    Tally candidates;
    uint32_t deferred;
} PairResult;

typedef struct {
    SearchSpace space;
    bool has_mirrors;
    ImageReach image_reach;
    PairResult *result;
    /* A thread has one of these, and may append it to `deferred`... */
    Selection targets;
    LongList *deferred;
    /* ...unless it has one of these. */
    LongList *lists;
    uint32_t *offsets;
    float *scratch;
    size_t first_image_record;
    Mirror *mirrors; /* of each image; NULL while they are only counted */
} PairJob;

Carrier carry_PairKernel;

/* Its constants are a PairJob. Fills the long lists, and counts or makes their images. */
DECLARE_DEVICE_KERNEL(ThreadKernel, fill_long_lists);

#endif
