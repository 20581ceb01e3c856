/* The constants and the kernels of the liquid scheme. */
#ifndef ASPHODEL_PHYSICS_LIQUID_LIQUID_H
#define ASPHODEL_PHYSICS_LIQUID_LIQUID_H

#include "physics/sph/hydro.h"

/* In internal units. */
typedef struct {
    float viscosity, surface_tension;
    float viscous_sound_speed; /* 0 for the particles' own */
    float gravity[3];          /* the uniform fields, along the axes that are not periodic */
    float delta, xsph, artificial_pressure;
    bool has_muller_pressure;
    bool no_slip; /* whether some wall is */
} LiquidTerms;

typedef struct {
    Hydro hydro;
    LiquidTerms terms;
    bool evolves_density;
    int viscosity_criterion, capillary_criterion;

    Field xsph_shift; /* found by the forces, made when the step has ended */
    /* The color field, with surface tension or a normalization. The weight is 0 for a particle that
     * is not at a free surface. */
    Field surface_normal, color_slope, surface_weight;
} Liquid;

/* The length of a record, without and with the color field. */
enum { LIQUID_FLOATS = 16, LONG_LIQUID_FLOATS = 32 };

DECLARE_KERNEL(PackKernel, liquid_pack);
DECLARE_KERNEL(PackKernel, liquid_pack_long);
DECLARE_KERNEL(MirrorKernel, liquid_mirror);
DECLARE_KERNEL(PairKernel, liquid_density);
DECLARE_KERNEL(PairKernel, liquid_color);
DECLARE_KERNEL(PairKernel, liquid_forces);

/* XSPH moves a particle only when its step has ended, because the tree's boxes rely on the
 * predicted motion. */
DECLARE_KERNEL(ParticleKernel, liquid_shift);

#endif
