/* What the further images of a source add, from the Ewald table; for *.lanes.c files. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_IMAGES_H
#define ASPHODEL_PHYSICS_GRAVITY_IMAGES_H

#include "base/lanes.h"
#include "base/symmetric.h"
#include "physics/gravity/ewald.h"

INLINE Lanes flipped(Lanes values, IntLanes signs)
{
    return (Lanes)((IntLanes)values ^ signs);
}

/* The table's terms at the point nearest to a separation that is mirrored into its octant. */
typedef struct {
    Lanes terms[EWALD_TERMS];
    Lanes offset[3]; /* from that point */
    IntLanes signs[3];
} EwaldPoint;

INLINE void look_up(const Ewald *ewald, Vector apart, EwaldPoint *point)
{
    const Lanes along[3] = {apart.x, apart.y, apart.z};
    IntLanes index = {0};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        point->signs[axis] = (IntLanes)along[axis] & 1U << 31;
        Lanes shifted = 1 + lanes_abs(along[axis]);
        IntLanes place =
            ((IntLanes)shifted - BITS_OF_ONE + (1 << (EWALD_SHIFT - 1))) >> EWALD_SHIFT;
        point->offset[axis] = shifted - (Lanes)((place << EWALD_SHIFT) + BITS_OF_ONE);
        index = index * ewald->points[axis] + place;
    }
    uint32_t offsets[LANES];
    lanes_store(offsets, (Lanes)(index * (EWALD_TERMS / GATHER_UNIT)));
    lanes_gather8(ewald->terms, offsets, point->terms);
    lanes_gather8(ewald->terms + 8, offsets, point->terms + 8);
    lanes_gather4(ewald->terms + 16, offsets, point->terms + 16);
}

/* The Taylor series about the point, of the derivative of orders x, y and z. `first` and `second`
 * are the source's moments about it, the latter with the factor that the series gives each. */
INLINE Lanes ewald_series(const Lanes *terms, Lanes mass, const Lanes first[3],
                          const Lanes second[SYMMETRIC], int x, int y, int z)
{
    return mass * terms[ewald_term(x, y, z)] + first[0] * terms[ewald_term(x + 1, y, z)] +
           first[1] * terms[ewald_term(x, y + 1, z)] + first[2] * terms[ewald_term(x, y, z + 1)] +
           second[XX] * terms[ewald_term(x + 2, y, z)] +
           second[YY] * terms[ewald_term(x, y + 2, z)] +
           second[ZZ] * terms[ewald_term(x, y, z + 2)] +
           second[XY] * terms[ewald_term(x + 1, y + 1, z)] +
           second[XZ] * terms[ewald_term(x + 1, y, z + 1)] +
           second[YZ] * terms[ewald_term(x, y + 1, z + 1)];
}

/* Per G. */
typedef struct {
    Vector acceleration;
    Lanes depth;
} ImageField;

/* `apart` leads from the target to the nearest image, in units of Ewald.unit. */
INLINE ImageField field_of_images(const Ewald *ewald, Vector apart, Lanes mass,
                                  const Lanes moments[SYMMETRIC])
{
    const float per_unit = 1 / ewald->unit, per_area = per_unit * per_unit;
    EwaldPoint point;
    look_up(ewald, apart, &point);
    const IntLanes *signs = point.signs;
    Lanes first[3], second[SYMMETRIC];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        first[axis] = mass * point.offset[axis];
#pragma GCC unroll 6
    for (int k = 0; k < SYMMETRIC; k++) {
        int i = symmetric_row(k), j = symmetric_column(k);
        second[k] =
            flipped(moments[k] * per_area, signs[i] ^ signs[j]) + first[i] * point.offset[j];
        second[k] *= i == j ? 0.5F : 1;
    }
    Vector gradient = {flipped(ewald_series(point.terms, mass, first, second, 1, 0, 0), signs[0]),
                       flipped(ewald_series(point.terms, mass, first, second, 0, 1, 0), signs[1]),
                       flipped(ewald_series(point.terms, mass, first, second, 0, 0, 1), signs[2])};
    return (ImageField){vector_scaled(lanes_all(-per_area), gradient),
                        per_unit * ewald_series(point.terms, mass, first, second, 0, 0, 0)};
}

#endif
