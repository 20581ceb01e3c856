/* The kernels' formulas, for *.lanes.c files.
 *
 * kernel_shape branches on the form. A pair loop sheds that branch if it stands in an INLINE
 * function that takes the Kernel by value, and is called through WITH_KERNEL. */
#ifndef ASPHODEL_PHYSICS_SPH_KERNEL_SHAPE_H
#define ASPHODEL_PHYSICS_SPH_KERNEL_SHAPE_H

#include <math.h>

#include "base/lanes.h"
#include "physics/sph/kernel.h"

/* w and -dw/dq at q = r / H. Both are exactly zero from q = 1 on. */
typedef struct {
    Lanes value, slope;
} Shape;

INLINE Shape cubic_spline_shape(Lanes q)
{
    /* With inner = max(1 - 2 q, 0), w = outer^3 - inner^3 / 2. Its slope is a difference of
     * squares, which this takes as a product. */
    Lanes outer = lanes_positive_part(1 - q), difference = lanes_min(q, outer);
    Lanes inner = outer - difference;
    return (Shape){lanes_fma(inner * inner, -0.5F * inner, outer * outer * outer),
                   3 * difference * (outer + inner)};
}

/* For a constant exponent from 2 to 7. */
INLINE Lanes lanes_power(Lanes base, int exponent)
{
    Lanes squared = base * base;
    Lanes even = exponent < 4 ? squared : squared * squared;
    even = exponent < 6 ? even : even * squared;
    return exponent % 2 ? even * base : even;
}

INLINE Shape quintic_spline_shape(Lanes q)
{
    Lanes outer = lanes_positive_part(1 - q), middle = lanes_positive_part(2.0F / 3 - q),
          inner = lanes_positive_part(1.0F / 3 - q);
    Lanes a = lanes_power(outer, 4), b = 6 * lanes_power(middle, 4), c = 15 * lanes_power(inner, 4);
    return (Shape){a * outer - b * middle + c * inner, 5 * (a - b + c)};
}

/* w = (1 - q)^power value_factor and -dw/dq = (1 - q)^(power - 1) slope_factor, for q up to 1. */
INLINE Shape tapered_shape(Lanes q, int power, Lanes value_factor, Lanes slope_factor)
{
    Lanes taper = lanes_power(1 - q, power - 1);
    return (Shape){taper * ((1 - q) * value_factor), taper * slope_factor};
}

/* exp(-x) for x from 0 to 80, to 2e-7: a power of two times the Taylor series of the rest. */
INLINE Lanes lanes_decay(Lanes x)
{
    /* The first has so few bits that its multiples are exact. */
    const float ln2_high = 0x1.62ep-1F, ln2_low = (float)(M_LN2 - 0x1.62ep-1);
    IntLanes halvings = lanes_truncate(x * (float)M_LOG2E + 0.5F);
    Lanes whole = lanes_from_int(halvings);
    Lanes r = (whole * ln2_high - x) + whole * ln2_low, r2 = r * r;
    Lanes tail = (1.0F / 24 + r * (1.0F / 120)) + r2 * (1.0F / 720);
    Lanes series = (1 + r) + r2 * ((0.5F + r * (1.0F / 6)) + r2 * tail);
    return (Lanes)((IntLanes)series - (halvings << 23));
}

/* For q up to 1. */
INLINE Shape gaussian_shape(Lanes q, float cut_squared)
{
    Lanes scaled = cut_squared * q;
    Lanes value = lanes_or_zero(lanes_less(q, lanes_all(1)), lanes_decay(scaled * q));
    return (Shape){value, 2 * scaled * value};
}

/* For q up to 1. */
INLINE Shape poly6_shape(Lanes q)
{
    Lanes rest = 1 - q * q;
    return (Shape){rest * rest * rest, rest * rest * (6 * q)};
}

/* Wendland (1995), as Dehnen & Aly (2012) write his functions; Müller et al. (2003). */
INLINE Shape kernel_shape(const Kernel *kernel, Lanes ratio)
{
    Lanes q = lanes_min(ratio, lanes_all(1));
    switch (kernel->form) {
    case FORM_CUBIC_SPLINE:
        return cubic_spline_shape(ratio);
    case FORM_QUINTIC_SPLINE:
        return quintic_spline_shape(ratio);
    case FORM_WENDLAND_C2:
        return tapered_shape(q, 4, 1 + 4 * q, 20 * q);
    case FORM_WENDLAND_C4:
        return tapered_shape(q, 6, 1 + q * (6 + 35.0F / 3 * q), 56.0F / 3 * q * (1 + 5 * q));
    case FORM_WENDLAND_C6:
        return tapered_shape(q, 8, 1 + q * (8 + q * (25 + 32 * q)),
                             22 * q * (1 + q * (7 + 16 * q)));
    case FORM_WENDLAND_C2_1D:
        return tapered_shape(q, 3, 1 + 3 * q, 12 * q);
    case FORM_WENDLAND_C4_1D:
        return tapered_shape(q, 5, 1 + q * (5 + 8 * q), 14 * q * (1 + 4 * q));
    case FORM_WENDLAND_C6_1D:
        return tapered_shape(q, 7, 1 + q * (7 + q * (19 + 21 * q)),
                             6 * q * (3 + q * (18 + 35 * q)));
    case FORM_GAUSSIAN:
        return gaussian_shape(q, kernel->cut_squared);
    case FORM_POLY6:
        return poly6_shape(q);
    default:
        return tapered_shape(q, 3, lanes_all(1), lanes_all(3));
    }
}

/* The same kernel, with a form that the compiler knows. */
INLINE Kernel kernel_known_as(Kernel kernel, KernelForm form)
{
    kernel.form = form;
    return kernel;
}

/* Calls function(kernel, ...), which gets a copy of its own for the two most used forms. */
#define WITH_KERNEL(kernel, function, ...)                                                         \
    ((kernel).form == FORM_CUBIC_SPLINE                                                            \
         ? function(kernel_known_as(kernel, FORM_CUBIC_SPLINE), __VA_ARGS__)                       \
     : (kernel).form == FORM_WENDLAND_C2                                                           \
         ? function(kernel_known_as(kernel, FORM_WENDLAND_C2), __VA_ARGS__)                        \
         : function(kernel, __VA_ARGS__))

/* constant / H^d */
INLINE Lanes per_support_volume(float constant, int dimension, Lanes inverse_support)
{
    Lanes scale = constant * inverse_support;
    if (dimension == 3)
        return scale * (inverse_support * inverse_support);
    return dimension == 2 ? scale * inverse_support : scale;
}

/* norm / H^d: turns a value into W. */
INLINE Lanes kernel_value_scale(const Kernel *kernel, Lanes inverse_support)
{
    return per_support_volume(kernel->norm, kernel->dimension, inverse_support);
}

/* W */
INLINE Lanes kernel_value(const Kernel *kernel, Lanes distance, Lanes inverse_support)
{
    return kernel_shape(kernel, distance * inverse_support).value *
           kernel_value_scale(kernel, inverse_support);
}

/* -dW/dr, which is positive. */
INLINE Lanes kernel_slope(const Kernel *kernel, Lanes distance, Lanes inverse_support)
{
    return kernel_shape(kernel, distance * inverse_support).slope *
           (kernel_value_scale(kernel, inverse_support) * inverse_support);
}

/* The Laplacian of the viscosity kernel of Müller et al. (2003). Its second moment is 2 d, which
 * makes the sum of V_j (A_j - A_i) times this the Laplacian of A. */
INLINE Lanes viscosity_kernel_laplacian(int dimension, Lanes distance, Lanes inverse_support)
{
    float constant = (float)(dimension == 1 ? 12 : dimension == 2 ? 40 / M_PI : 45 / M_PI);
    return lanes_positive_part(1 - distance * inverse_support) *
           (per_support_volume(constant, dimension, inverse_support) *
            (inverse_support * inverse_support));
}

#endif
