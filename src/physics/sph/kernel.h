/* Smoothing kernels: W(r) = norm w(r / H) / H^d, with H the support radius. The shapes w are in
 * kernel_shape.h. */
#ifndef ASPHODEL_PHYSICS_SPH_KERNEL_H
#define ASPHODEL_PHYSICS_SPH_KERNEL_H

#include <math.h>

typedef enum {
    KERNEL_CUBIC_SPLINE,
    KERNEL_QUINTIC_SPLINE,
    KERNEL_WENDLAND_C2,
    KERNEL_WENDLAND_C4,
    KERNEL_WENDLAND_C6,
    KERNEL_GAUSSIAN,
    KERNEL_POLY6,
    KERNEL_SPIKY
} KernelFamily;

/* A family's formula. Wendland's functions have others on a line. */
typedef enum {
    FORM_CUBIC_SPLINE,
    FORM_QUINTIC_SPLINE,
    FORM_WENDLAND_C2,
    FORM_WENDLAND_C4,
    FORM_WENDLAND_C6,
    FORM_WENDLAND_C2_1D,
    FORM_WENDLAND_C4_1D,
    FORM_WENDLAND_C6_1D,
    FORM_GAUSSIAN,
    FORM_POLY6,
    FORM_SPIKY
} KernelForm;

typedef struct {
    KernelFamily family;
    KernelForm form;
    int dimension;
    double kappa;       /* H / h */
    double swift_gamma; /* H over SWIFT's h, which is twice the standard deviation */
    float norm;
    float central_value; /* w(0) */
    float cut_squared;   /* the Gaussian's q_c^2 */
} Kernel;

/* `cut` is the Gaussian's q_c, or NAN for the usual one; the other families ignore it. */
Kernel kernel_of_family(KernelFamily family, int dimension, double cut);

/* 2, pi or 4 pi / 3. */
static inline double unit_ball_volume(int dimension)
{
    return dimension == 1 ? 2 : dimension == 2 ? M_PI : 4 * M_PI / 3;
}

/* V_d (eta kappa)^d */
double kernel_neighbors_at_eta(const Kernel *kernel, double eta);

double kernel_default_neighbors(const Kernel *kernel);

#endif
