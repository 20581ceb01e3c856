/* How good each particle's kernel sum is. Measuring changes nothing in a run. */
#ifndef ASPHODEL_PHYSICS_DIAGNOSTICS_DIAGNOSTICS_H
#define ASPHODEL_PHYSICS_DIAGNOSTICS_DIAGNOSTICS_H

#include "physics/sph/hydro.h"

/* A wall particle has a wall within its support. Any other is at a free surface if its support
 * holds a lopsided particle: one that has no neighbor within 60 degrees of the direction away from
 * its neighbors' center. Snapshots store these numbers. */
typedef enum { REGION_INTERIOR, REGION_WALL, REGION_SURFACE, REGION_COUNT } KernelRegion;

/* For each local particle; 0 unless it is gas. All NULL until measured. */
typedef struct {
    float *partition; /* S = sum of V_j W_ij */
    float *gradient;  /* H |sum of V_j G_ij|, with the gradient G of normalization.mode */
    float *neighbors; /* within the support, with itself and the images in solid walls */
    float *expected;  /* V_d H^d rho / m */
    float *region;
} Diagnostics;

/* Collective. Of all gas at the present time. They hold until the particles next move. */
Diagnostics diagnostics_measure(const Hydro *hydro);
void diagnostics_free(Diagnostics *diagnostics);

/* The context of the passes, which hydro_sweep hands on as a pointer to the first member. */
typedef struct {
    Hydro hydro;
    Diagnostics found;
    float *lopsided; /* 1 or 0 */
} DiagnosticSweep;

typedef struct {
    LeafDescriber *describe;
    GroupWork *sum, *find_surface;
} DiagnosticPasses;

ISA_DECLARE(DiagnosticPasses, diagnostic_passes);

#endif
