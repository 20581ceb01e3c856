/* Smoothing kernels: W(r) = norm w(r / H) / H^d, with H the support radius. The shapes w are in
 * kernel_shape.h. */
#ifndef ASPHODEL_SPH_KERNEL_H
#define ASPHODEL_SPH_KERNEL_H

#include "params/params.h"

typedef struct {
    KernelFamily family;
    int dimension;
    double kappa;       /* H / h */
    double swift_gamma; /* H over SWIFT's h, which is twice the standard deviation */
    float norm;
    float central_value; /* w(0) */
} Kernel;

Kernel kernel_create(const Params *params);

/* 2, pi or 4 pi / 3. */
double unit_ball_volume(int dimension);

/* The neighbor number that sets each h, from kernel.neighbors, kernel.eta or the default. */
double kernel_neighbors(const Kernel *kernel, const Params *params);

#endif
