/* The Hilbert curve in one, two or three dimensions, 32 levels deep. */
#ifndef ASPHODEL_TREE_HILBERT_H
#define ASPHODEL_TREE_HILBERT_H

#include <stdint.h>

typedef struct {
    uint64_t high;
    uint32_t low;
} HilbertKey;

typedef struct {
    unsigned orientation; /* in the whole cube */
    /* Two levels at a time, since each look-up waits for the last. By orientation and two octants:
     * the next orientation times 64, plus the two digits. */
    uint16_t steps[24 * 64];
} HilbertCurve;

/* Successive `turn`s go through the mirror images of the curve, and then along the other axes. */
HilbertCurve hilbert_curve(int dimension, uint64_t turn);

/* Three bits per level in any dimension. Unused axes of `cell` are 0. */
HilbertKey hilbert_key(const HilbertCurve *curve, const uint32_t cell[3]);

#endif
