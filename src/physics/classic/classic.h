/* The constants and the kernels of the classic scheme. */
#ifndef ASPHODEL_PHYSICS_CLASSIC_CLASSIC_H
#define ASPHODEL_PHYSICS_CLASSIC_CLASSIC_H

#include "physics/mhd/magnetic.h"
#include "physics/sph/hydro.h"

typedef struct {
    Hydro hydro;
    Field balsara;
    bool uses_switch;
    Magnetic magnetic;
} Classic;

/* The length of a record, without and with a normalization. */
enum { CLASSIC_FLOATS = 16, NORMALIZED_FLOATS = 32 };

DECLARE_KERNEL(PackKernel, classic_pack);
DECLARE_KERNEL(PairKernel, classic_density);
DECLARE_KERNEL(PairKernel, classic_forces);

DECLARE_KERNEL(PackKernel, classic_magnetic_pack);
DECLARE_KERNEL(MirrorKernel, classic_magnetic_mirror);
DECLARE_KERNEL(PairKernel, classic_magnetic_forces);

DECLARE_KERNEL(PackKernel, normalized_pack);
DECLARE_KERNEL(MirrorKernel, normalized_mirror);
DECLARE_KERNEL(PairKernel, normalized_gradients);
DECLARE_KERNEL(PairKernel, normalized_forces);

#endif
