/* What the further images of a unit mass, and the uniform background that offsets them, add to the
 * 1 / r of its nearest image in a periodic box (Ewald 1921; Hernquist, Bouchet & Suto 1991).
 *
 * The table holds this function and its derivatives up to the third, over one octant of
 * separations. Along each axis the points are those where 1 + separation / unit is a float with
 * EWALD_BITS bits after the point, so that they thin out along the long sides of a box. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_EWALD_H
#define ASPHODEL_PHYSICS_GRAVITY_EWALD_H

#include "base/isa.h"
#include "particles/box.h"

enum { EWALD_ORDER = 3, EWALD_TERMS = 20, EWALD_BITS = 4 };
/* From a float's bits to its place along an axis. */
enum { EWALD_SHIFT = 23 - EWALD_BITS, BITS_OF_ONE = 0x3f800000 };
/* The longest side over the shortest; the table then takes 35 MB at the most. */
enum { EWALD_MOST_ASPECT = 1000 };

typedef struct {
    float *terms; /* NULL in an open box */
    float unit;   /* of all lengths in the table: half the shortest side */
    uint32_t points[3];
} Ewald;

/* Where a point keeps the derivative of these orders in x, y and z. */
INLINE int ewald_term(int x, int y, int z)
{
    int order = x + y + z;
    return order * (order + 1) * (order + 2) / 6 + (y + z) * (y + z + 1) / 2 + z;
}

static inline size_t ewald_bytes(const Ewald *ewald)
{
    return (size_t)ewald->points[0] * ewald->points[1] * ewald->points[2] * EWALD_TERMS *
           sizeof(float);
}

Ewald ewald_create(const Box *box);
void ewald_free(Ewald *ewald);

#endif
