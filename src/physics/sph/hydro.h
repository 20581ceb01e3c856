/* The constants that the kernels of all SPH schemes share. A scheme's own begin with these. */
#ifndef ASPHODEL_PHYSICS_SPH_HYDRO_H
#define ASPHODEL_PHYSICS_SPH_HYDRO_H

#include "engine/pass.h"
#include "physics/sph/eos.h"
#include "physics/sph/kernel.h"

typedef enum {
    NORMALIZATION_NONE,
    NORMALIZATION_SHEPARD,
    NORMALIZATION_GRADIENT
} NormalizationMode;

typedef enum {
    VISCOSITY_RECONSTRUCTED,
    VISCOSITY_SIGNAL_VELOCITY,
    VISCOSITY_MONAGHAN_GINGOLD
} ViscosityForm;

typedef struct {
    Field energy; /* internal, per unit mass */
    Field density;
    /* Where solve_support puts it. A scheme that reads the neighbors' densities in that pass can
     * spare its record by a scratch field here, which is copied afterward. */
    Field summed_density;
    Field grad_h; /* f of Springel & Hernquist (2002) */
    /* Only with a normalization: S of the density's kernel, which is 0 until known; and 1 / S and
     * beta of the gradient's kernel. */
    Field partition, gradient_factor, gradient_beta;

    /* The kinematic viscosity, if a later module sets one for each active particle before the
     * forces. */
    Field shear_viscosity;
    /* With it, a scheme may measure by which share its pairs exceed the stress of a continuum, and
     * which viscosity its own dissipation amounts to. Both start as zero. */
    Field shear_excess, numerical_viscosity;
    /* If a later module takes gas away within a sphere: 1 for a particle whose kernel reaches
     * into it, and 0 for one whose neighbors' kernels are clear of it too. */
    Field exposure;

    Kernel kernel;
    Kernel gradient_kernel; /* for the pressure gradient; the same support */
    double neighbors;
    float tolerance;
    bool corrects_grad_h;
    NormalizationMode normalization;

    Eos eos;
    ViscosityForm viscosity;
    float alpha, beta;
    float courant;
    int courant_criterion;
} Hydro;

/* Its constants are a Hydro. */
DECLARE_KERNEL(RunKernel, adopt_density);

/* The flags by which the search for a support says that it has not found one. */
enum { SUPPORT_CAPPED = 1 << 0, SUPPORT_NONE = 1 << 1 };

/* The density that sets the pressure: the sum, over S if the kernel is normalized. */
static inline float shepard_density(const State *state, const Hydro *hydro, size_t i, float summed)
{
    const float *partition = float_column(state, hydro->partition, 0);
    return partition && partition[i] > 0 ? summed / partition[i] : summed;
}

#endif
