/* The constants of the magnetic terms, which are a part of those of a gas scheme. */
#ifndef ASPHODEL_PHYSICS_MHD_MAGNETIC_H
#define ASPHODEL_PHYSICS_MHD_MAGNETIC_H

#include "engine/pass.h"

typedef struct {
    bool conducts[3]; /* by axis */
} MagneticWalls;

/* The field of an image is mirrored as a vector, and then multiplied by this. It is a pseudovector,
 * but for a conducting wall, which field lines do not cross. */
static inline float magnetic_parity(const MagneticWalls *walls, const Mirror *mirror)
{
    float parity = 1;
    for (int axis = 0; axis < 3; axis++)
        parity *= walls->conducts[axis] ? 1 : mirror->sign[axis];
    return parity;
}

/* In internal units, the permeability is 1. */
typedef struct {
    Field per_density;         /* B / rho; {0} in a run without a field */
    Field cleaning;            /* psi / (c_h sqrt(rho)), which compression leaves alone */
    Field signal_speed;        /* of the last update */
    Field roughness, widening; /* see physics/mhd/switches.h */
    Field divergence;          /* h div B / |B| */
    bool has_densities;        /* until then, per_density holds the user's B */
    int criterion;
    MagneticWalls walls;
} Magnetic;

/* What a field adds to the end of a scheme's record. */
enum { MAGNETIC_FLOATS = 8 };

#endif
