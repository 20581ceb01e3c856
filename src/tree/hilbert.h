/* The Hilbert curve in one, two or three dimensions, 32 levels deep. */
#ifndef ASPHODEL_TREE_HILBERT_H
#define ASPHODEL_TREE_HILBERT_H

#include <stdint.h>

typedef struct {
    uint64_t high;
    uint32_t low;
} HilbertKey;

typedef struct {
    int dimension;
    unsigned orientation; /* in the whole cube */
    /* By orientation and octant: the next orientation times 8, plus the digit. */
    uint8_t steps[24 * 8];
} HilbertCurve;

/* Successive `turn`s go through the mirror images of the curve, and then along the other axes. */
HilbertCurve hilbert_curve(int dimension, uint64_t turn);

/* Three bits per level in any dimension. Unused axes of `cell` are 0. */
HilbertKey hilbert_key(const HilbertCurve *curve, const uint32_t cell[3]);

#endif
