/* The liquid scheme, apart from its pair loops. docs/liquids.md has the formulas. */
#ifndef ASPHODEL_PHYSICS_LIQUID_LIQUID_H
#define ASPHODEL_PHYSICS_LIQUID_LIQUID_H

#include "particles/motion.h"

/* The settings that have a unit, in internal units. */
typedef struct {
    float viscosity, surface_tension;
    float viscous_sound_speed; /* 0 for the particles' own */
    float gravity[3];          /* the uniform fields, along the axes that are not periodic */
    bool no_slip;              /* whether some wall is */
} Liquid;

/* Suggests the scheme's own defaults, and refuses settings that it lacks or that are only its. */
bool liquid_resolve_params(Params *params, Error *error);
void liquid_suggest_defaults(Params *params);

/* Collective. Suggests eos.clamp_negative_pressure, which depends on whether the liquid has a free
 * surface. */
void liquid_suggest_clamp(MPI_Comm comm, Params *params, const ParticleSet *set);

/* The sum of the uniform fields along an axis, in the user's units. */
double liquid_gravity(const Params *params, int axis);

Liquid liquid_create(const Params *params, const Box *box);

/* Whether the density is integrated in time, and so is part of the initial conditions. */
static inline bool liquid_evolves_density(const Params *params)
{
    return params->hydro.scheme == SCHEME_LIQUID && params->liquid.density == DENSITY_CONTINUITY;
}

/* For an evolved density: gives gas without one the rest density, and sets the supports. */
void liquid_start(State *state, float rest_density, double neighbors);

/* XSPH: moves the `active` gas by what the force pass found, once its steps have ended. */
void liquid_shift(State *state, const IndexList *active);

#endif
