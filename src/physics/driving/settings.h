/* The keys of driven turbulence. */
#ifndef ASPHODEL_PHYSICS_DRIVING_SETTINGS_H
#define ASPHODEL_PHYSICS_DRIVING_SETTINGS_H

#include <math.h>

#include "engine/module.h"

typedef struct {
    double mach, velocity; /* at most one is given */
    double solenoidal;
    double wavenumbers[2];
    int64_t seed;
} DrivingSettings;

extern const ParamTable driving_keys;

static inline const DrivingSettings *driving_settings(const Params *params)
{
    return params_settings(params, &driving_keys);
}

static inline bool driving_is_on(const Params *params)
{
    return !isnan(driving_settings(params)->mach) || !isnan(driving_settings(params)->velocity);
}

/* The part of driving_resolve that settles the keys beside the target. Needs a periodic box. */
bool driving_resolve_force(Params *params, Error *error);

/* Completes and checks the keys, and refuses a run that cannot be driven. */
bool driving_resolve(const ResolveContext *run, Error *error);

#endif
