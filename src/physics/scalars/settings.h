/* The keys of the passive scalars. */
#ifndef ASPHODEL_PHYSICS_SCALARS_SETTINGS_H
#define ASPHODEL_PHYSICS_SCALARS_SETTINGS_H

#include "engine/module.h"

typedef struct {
    ParamList names;      /* of char * */
    ParamList components; /* of int64_t */
    double diffusivity, turbulent_diffusion;
} ScalarSettings;

extern const ParamTable scalar_keys;

static inline const ScalarSettings *scalar_settings(const Params *params)
{
    return params_settings(params, &scalar_keys);
}

static inline bool scalars_diffuse(const ScalarSettings *settings)
{
    return settings->diffusivity > 0 || settings->turbulent_diffusion > 0;
}

/* Takes the names and the widths that the user has left out from the initial conditions. */
bool scalars_resolve(const ResolveContext *run, Error *error);

#endif
