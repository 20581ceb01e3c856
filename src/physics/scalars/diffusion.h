/* The constants and the kernels that diffuse the scalars. docs/scalars.md has the formulas. */
#ifndef ASPHODEL_PHYSICS_SCALARS_DIFFUSION_H
#define ASPHODEL_PHYSICS_SCALARS_DIFFUSION_H

#include "engine/pass.h"
#include "physics/sph/kernel.h"

/* Of all scalars together. */
enum { MOST_SCALAR_COMPONENTS = 32 };

/* The fields of a record, in order. The components of the scalars follow. */
enum { MIXED_DENSITY, MIXED_EXPANSION, MIXED_SHARE, MIXED_SCALARS };

typedef struct {
    Kernel kernel;
    float diffusivity, turbulence; /* D in internal units, and C */
    int criterion;
    Field expansion; /* a copy of the particle's, for its neighbors */
    Field share;     /* of its content that it would exchange in this step */
    int count;
    Field scalars[MOST_SCALAR_COMPONENTS];
} Diffusion;

/* The flag of a particle whose step is too long for its exchanges. */
enum { FLAG_OVERSHOOTS = 1 << 0 };

/* In the order of their passes. The second also limits the step, and sets that flag. */
DECLARE_KERNEL(ParticleKernel, diffusion_note_expansion);
DECLARE_KERNEL(PairKernel, diffusion_sum_shares);
DECLARE_KERNEL(PairKernel, diffusion_transfer);

#endif
