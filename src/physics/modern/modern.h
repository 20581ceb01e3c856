/* The constants and the kernels of the modern scheme. */
#ifndef ASPHODEL_PHYSICS_MODERN_MODERN_H
#define ASPHODEL_PHYSICS_MODERN_MODERN_H

#include "physics/mhd/magnetic.h"
#include "physics/sph/hydro.h"

typedef struct {
    Hydro hydro;
    Field shock_switch;           /* from 0 in shear and at rest to 1 in a shock */
    Field matrices, matrix_rates; /* packed as physics/modern/record.h says */
    float damping, conduction;
    Magnetic magnetic;
} Modern;

/* The length of a record. */
enum { MODERN_FLOATS = 24 };

DECLARE_KERNEL(PackKernel, modern_pack);
DECLARE_KERNEL(MirrorKernel, modern_mirror);
DECLARE_KERNEL(PairKernel, modern_density);
DECLARE_KERNEL(PairKernel, modern_forces);

DECLARE_KERNEL(PackKernel, modern_magnetic_pack);
DECLARE_KERNEL(PairKernel, modern_magnetic_forces);

#endif
