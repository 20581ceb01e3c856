/* The constants of the magnetic terms, which are a part of those of a gas scheme. */
#ifndef ASPHODEL_PHYSICS_MHD_MAGNETIC_H
#define ASPHODEL_PHYSICS_MHD_MAGNETIC_H

#include "engine/pass.h"

typedef struct {
    bool conducts[3]; /* by axis */
} MagneticWalls;

/* What an image multiplies the components of B by, and then psi. The field is a pseudovector, but
 * for a conducting wall, which it does not cross, and for a no-slip wall, which holds its lines. */
static inline void magnetic_signs(const MagneticWalls *walls, const Mirror *mirror, float signs[4])
{
    signs[0] = signs[1] = signs[2] = signs[3] = 1;
    for (int axis = 0; axis < 3; axis++) {
        bool holds = mirror->sign[axis] != mirror->slip_sign[axis];
        for (int k = 0; k < 4; k++)
            if (holds ? k == 3 : (k == axis) == walls->conducts[axis])
                signs[k] *= mirror->sign[axis];
    }
}

/* In internal units, the permeability is 1. */
typedef struct {
    Field per_density;         /* B / rho; {0} in a run without a field */
    Field cleaning;            /* psi / (c_h sqrt(rho)), which compression leaves alone */
    Field signal_speed;        /* of the last update */
    Field roughness, widening; /* see physics/mhd/switches.h */
    Field divergence;          /* h div B / |B| */
    Field variation;           /* the rms difference from the neighbors; scratch */
    bool has_densities;        /* until then, per_density holds the user's B */
    int criterion;
    MagneticWalls walls;
} Magnetic;

/* What a field adds to the end of a scheme's record. */
enum { MAGNETIC_FLOATS = 8 };

#endif
