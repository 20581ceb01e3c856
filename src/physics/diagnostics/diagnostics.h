/* The constants and the kernels that measure how good each particle's kernel sum is. */
#ifndef ASPHODEL_PHYSICS_DIAGNOSTICS_DIAGNOSTICS_H
#define ASPHODEL_PHYSICS_DIAGNOSTICS_DIAGNOSTICS_H

#include "physics/sph/hydro.h"

/* A wall particle has a wall within its support. Any other is at a free surface if its support
 * holds a lopsided particle: one that has no neighbor within 60 degrees of the direction away from
 * its neighbors' center. Snapshots store these numbers. */
typedef enum { REGION_INTERIOR, REGION_WALL, REGION_SURFACE, REGION_COUNT } KernelRegion;

typedef struct {
    Hydro hydro;
    Faces walls;
    Field partition; /* S = sum of V_j W_ij */
    Field gradient;  /* H |sum of V_j G_ij|, with the gradient G of normalization.mode */
    Field neighbors; /* within the support, with itself and the images in solid walls */
    Field expected;  /* V_d H^d rho / m */
    Field region;
    Field lopsided; /* 1 or 0 */
} Diagnostics;

/* Reads the scheme's records, and finds all but who is at a surface. */
DECLARE_KERNEL(PairKernel, diagnostics_sum);

/* Reads a record of `lopsided`. */
DECLARE_KERNEL(PairKernel, diagnostics_find_surface);

#endif
