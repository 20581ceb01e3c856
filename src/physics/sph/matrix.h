/* Symmetric 3 x 3 matrices, one in each lane; for *.lanes.c files. */
#ifndef ASPHODEL_PHYSICS_SPH_MATRIX_H
#define ASPHODEL_PHYSICS_SPH_MATRIX_H

#include "base/lanes.h"

typedef struct {
    Lanes xx, yy, zz, xy, xz, yz;
} Symmetric;

/* Adds the outer product of two parallel vectors. */
INLINE Symmetric symmetric_add_outer(Symmetric sum, Vector a, Vector b)
{
    return (Symmetric){lanes_fma(a.x, b.x, sum.xx), lanes_fma(a.y, b.y, sum.yy),
                       lanes_fma(a.z, b.z, sum.zz), lanes_fma(a.x, b.y, sum.xy),
                       lanes_fma(a.x, b.z, sum.xz), lanes_fma(a.y, b.z, sum.yz)};
}

INLINE Symmetric symmetric_scaled(Symmetric m, Lanes factor)
{
    return (Symmetric){factor * m.xx, factor * m.yy, factor * m.zz,
                       factor * m.xy, factor * m.xz, factor * m.yz};
}

/* m + shift I */
INLINE Symmetric symmetric_shifted(Symmetric m, Lanes shift)
{
    return (Symmetric){m.xx + shift, m.yy + shift, m.zz + shift, m.xy, m.xz, m.yz};
}

INLINE Lanes symmetric_trace(Symmetric m)
{
    return m.xx + m.yy + m.zz;
}

INLINE Vector symmetric_times(Symmetric m, Vector a)
{
    return (Vector){vector_dot((Vector){m.xx, m.xy, m.xz}, a),
                    vector_dot((Vector){m.xy, m.yy, m.yz}, a),
                    vector_dot((Vector){m.xz, m.yz, m.zz}, a)};
}

/* sum + m a */
INLINE Vector symmetric_add_times(Vector sum, Symmetric m, Vector a)
{
    sum = vector_add_scaled(sum, a.x, (Vector){m.xx, m.xy, m.xz});
    sum = vector_add_scaled(sum, a.y, (Vector){m.xy, m.yy, m.yz});
    return vector_add_scaled(sum, a.z, (Vector){m.xz, m.yz, m.zz});
}

/* What a . m a needs of a: the same for any m, and for -a. */
INLINE Symmetric symmetric_probe(Vector a)
{
    Lanes twice_x = 2 * a.x;
    return (Symmetric){a.x * a.x,     a.y * a.y,     a.z * a.z,
                       twice_x * a.y, twice_x * a.z, 2 * a.y * a.z};
}

/* a . m a */
INLINE Lanes symmetric_along(Symmetric m, Symmetric probe)
{
    return vector_dot((Vector){m.xx, m.yy, m.zz}, (Vector){probe.xx, probe.yy, probe.zz}) +
           vector_dot((Vector){m.xy, m.xz, m.yz}, (Vector){probe.xy, probe.xz, probe.yz});
}

INLINE Symmetric symmetric_adjugate(Symmetric m)
{
    return (Symmetric){m.yy * m.zz - m.yz * m.yz, m.xx * m.zz - m.xz * m.xz,
                       m.xx * m.yy - m.xy * m.xy, m.xz * m.yz - m.xy * m.zz,
                       m.xy * m.yz - m.xz * m.yy, m.xy * m.xz - m.xx * m.yz};
}

INLINE Lanes symmetric_determinant(Symmetric m)
{
    Symmetric adjugate = symmetric_adjugate(m);
    return m.xx * adjugate.xx + m.xy * adjugate.xy + m.xz * adjugate.xz;
}

INLINE Symmetric symmetric_inverse(Symmetric m)
{
    return symmetric_scaled(symmetric_adjugate(m), 1 / symmetric_determinant(m));
}

INLINE Lanes mean_moment(Symmetric moments, int dimension)
{
    const float least = 0.25F;
    return lanes_max(symmetric_trace(moments) / (float)dimension, lanes_all(least));
}

/* The moments are near the identity. Where the neighbors are few or lie in a plane, the diagonal is
 * raised, gradually, which keeps every element of the inverse below 100. */
INLINE Symmetric invert_moments(Symmetric moments, int dimension)
{
    const float sound_determinant = 0.1F, most_lift = 0.3F;
    Lanes size = mean_moment(moments, dimension);
    Symmetric shape = symmetric_scaled(moments, 1 / size);
    if (dimension < 3)
        shape.zz = lanes_all(1);
    if (dimension < 2)
        shape.yy = lanes_all(1);
    Lanes lift =
        most_lift * lanes_positive_part(1 - symmetric_determinant(shape) / sound_determinant);
    return symmetric_scaled(symmetric_inverse(symmetric_shifted(shape, lift)), 1 / size);
}

#endif
