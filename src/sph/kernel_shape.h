/* The kernels' formulas, for *.lanes.c files. */
#ifndef ASPHODEL_SPH_KERNEL_SHAPE_H
#define ASPHODEL_SPH_KERNEL_SHAPE_H

#include "base/lanes.h"
#include "sph/kernel.h"

/* w and -dw/dq at q = r / H. Both are exactly zero from q = 1 on. */
typedef struct {
    Lanes value, fall;
} Shape;

INLINE Shape cubic_spline_shape(Lanes q)
{
    Lanes outer = lanes_positive_part(1 - q), inner = lanes_positive_part(0.5F - q);
    Lanes outer_squared = outer * outer, inner_squared = 4 * inner * inner;
    return (Shape){outer_squared * outer - inner_squared * inner,
                   3 * (outer_squared - inner_squared)};
}

INLINE Shape kernel_shape(const Kernel *kernel, Lanes q)
{
    (void)kernel;
    return cubic_spline_shape(q);
}

/* norm / H^d: turns a value into W. */
INLINE Lanes kernel_value_scale(const Kernel *kernel, Lanes inverse_support)
{
    Lanes scale = kernel->norm * inverse_support;
    if (kernel->dimension == 3)
        return scale * (inverse_support * inverse_support);
    return kernel->dimension == 2 ? scale * inverse_support : scale;
}

/* -dW/dr, which is positive. */
INLINE Lanes kernel_fall(const Kernel *kernel, Lanes distance, Lanes inverse_support)
{
    return kernel_shape(kernel, distance * inverse_support).fall *
           (kernel_value_scale(kernel, inverse_support) * inverse_support);
}

#endif
