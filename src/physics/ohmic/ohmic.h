/* The constants and the kernels of the Ohmic resistivity. docs/ohmic.md has the formulas. */
#ifndef ASPHODEL_PHYSICS_OHMIC_OHMIC_H
#define ASPHODEL_PHYSICS_OHMIC_OHMIC_H

#include "engine/field_record.h"
#include "physics/mhd/magnetic.h"
#include "physics/ohmic/law.h"
#include "physics/sph/kernel.h"

/* The components of Ohmic.response. A particle pulls at the field of a pair by its stiffness times
 * the pair's difference, less its tensor times their separation. */
enum { RESPONSE_TENSOR = 0, RESPONSE_STIFFNESS = 9, RESPONSE_COMPONENTS };

/* The record has the field and the volume per mass, and then the response. */
enum {
    OHMIC_FIELD = RECORD_FIELDS,
    OHMIC_VOLUME = OHMIC_FIELD + 3,
    OHMIC_RESPONSE,
    OHMIC_FLOATS = 32
};

typedef struct {
    Field per_density, density;
    Field energy; /* {0} unless the gas keeps its heat */
    Field response;
    MagneticWalls walls;
    Kernel kernel;
    ResistivityLaw law;
    float fixed_step; /* in internal units, or 0 */
    int criterion;
} Ohmic;

/* The flag of a particle for which the fixed step is too long. */
enum { FLAG_UNSTABLE = 1 << 0 };

DECLARE_KERNEL(PackKernel, ohmic_pack);
DECLARE_KERNEL(MirrorKernel, ohmic_mirror);

/* In the order of their passes. Both limit the step, and set that flag. */
DECLARE_KERNEL(PairKernel, ohmic_find_currents);
DECLARE_KERNEL(PairKernel, ohmic_diffuse);

#endif
