/* The keys of the liquid scheme. docs/liquids.md has the formulas. */
#ifndef ASPHODEL_PHYSICS_LIQUID_SETTINGS_H
#define ASPHODEL_PHYSICS_LIQUID_SETTINGS_H

#include "physics/sph/settings.h"

typedef enum { DENSITY_CONTINUITY, DENSITY_SUMMATION } DensityMethod;

typedef enum { PRESSURE_MONAGHAN, PRESSURE_MULLER } PressureForm;

typedef struct {
    DensityMethod density;
    PressureForm pressure_form;
    double viscosity, viscous_sound_speed, surface_tension;
    double delta, xsph, artificial_pressure;
} LiquidSettings;

extern const ParamTable liquid_keys;

static inline const LiquidSettings *liquid_settings(const Params *params)
{
    return params_settings(params, &liquid_keys);
}

/* Suggests the scheme's own defaults, and refuses settings that it lacks or that are only its. */
bool liquid_resolve_params(Params *params, Error *error);
void liquid_suggest_defaults(Params *params);

/* The sum of the uniform fields along an axis, in the user's units. */
double liquid_gravity(const Params *params, int axis);

/* Whether the density is integrated in time, and so is part of the initial conditions. */
static inline bool liquid_evolves_density(const Params *params)
{
    return hydro_settings(params)->scheme == SCHEME_LIQUID &&
           liquid_settings(params)->density == DENSITY_CONTINUITY;
}

#endif
