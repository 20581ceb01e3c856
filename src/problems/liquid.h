/* What the liquid problems share. They are in meters, kilograms and seconds, and the last axis
 * points up. */
#ifndef ASPHODEL_PROBLEMS_LIQUID_H
#define ASPHODEL_PROBLEMS_LIQUID_H

#include "base/memory.h"
#include "problems/definition.h"

static const double WATER_DENSITY = 1000, EARTH_GRAVITY = 9.81;

static inline int up_axis(const Params *params)
{
    return (int)params->kernel.dim - 1;
}

/* Suggests the liquid scheme, with a kernel and a fixed h that suit the resolution. Refuses another
 * scheme. */
bool liquid_suggest_scheme(Params *params, Error *error);

/* The same, and SI units and water with a sound speed of ten times `fastest_flow`. */
bool liquid_suggest_water(Params *params, double fastest_flow, Error *error);

/* Suggests a uniform field, and refuses any other one. */
bool liquid_suggest_gravity(Params *params, int axis, double acceleration, Error *error);

/* Suggests an open-topped box of `size` with a no-slip floor. Refuses boundaries that hold no
 * liquid up, and another size. */
bool liquid_suggest_basin(Params *params, const double size[3], Error *error);

/* Refuses a box.size other than `size`. */
bool liquid_suggest_size(Params *params, const double size[3], Error *error);

/* A simple cubic lattice at rest density that comes nearest to filling a box from the origin. */
Block liquid_block(const Params *params, const double size[3]);

/* Under `head`, which is g times the depth. */
double liquid_density_at_head(const Params *params, double head);

#endif
