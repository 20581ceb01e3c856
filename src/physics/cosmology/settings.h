/* The keys of a cosmological run. */
#ifndef ASPHODEL_PHYSICS_COSMOLOGY_SETTINGS_H
#define ASPHODEL_PHYSICS_COSMOLOGY_SETTINGS_H

#include "engine/module.h"
#include "particles/cosmology.h"

typedef struct {
    bool enabled;
    Cosmology universe;
    /* cosmology_resolve_times turns these into scale factors, and leaves them empty. */
    double start_redshift, end_redshift;
    ParamList snapshot_redshifts; /* of double */
} CosmologySettings;

extern const ParamTable cosmology_keys;

static inline const CosmologySettings *cosmology_settings(const Params *params)
{
    return params_settings(params, &cosmology_keys);
}

/* Then the run's times are scale factors. */
static inline bool run_is_cosmological(const Params *params)
{
    return cosmology_settings(params)->enabled;
}

/* Turns the keys that hold redshifts into those that they stand for. It may be called again. */
bool cosmology_resolve_times(Params *params, Error *error);

/* Completes the universe and the defaults of a cosmological run, and refuses one that does not
 * expand all the way to its end. */
bool cosmology_resolve(const ResolveContext *run, Error *error);

#endif
