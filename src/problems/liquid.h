/* What the liquid problems share. They are in meters, kilograms and seconds, and the last axis
 * points up. */
#ifndef ASPHODEL_PROBLEMS_LIQUID_H
#define ASPHODEL_PROBLEMS_LIQUID_H

#include "base/memory.h"
#include "problems/definition.h"

static const double WATER_DENSITY = 1000, EARTH_GRAVITY = 9.81;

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

/* Why a solution for an incompressible liquid does not hold at this speed; NULL if it does. */
const char *liquid_softness_objection(const Params *params, double fastest_flow);

/* The same, or that the floor or the sides of the basin give way. */
const char *liquid_basin_objection(const Params *params, double fastest_flow);

/* A simple cubic lattice at rest density that comes nearest to filling a box from the origin. */
Block liquid_block(const Params *params, const double size[3]);

/* Makes a site of a block with its surface at `surface` hydrostatic under the Earth's gravity. */
void liquid_make_hydrostatic(const Params *params, double surface, ProblemParticle *particle);

/* Under `head`, which is g times the depth. */
double liquid_density_at_head(const Params *params, double head);

/* A summed density follows from the places alone. This is how far a site must sink for it to bear
 * the weight, at `height` above the floor and `depth` under the surface; 0 for another density. */
double liquid_sinking(const Params *params, double gravity, double height, double depth);

#endif
