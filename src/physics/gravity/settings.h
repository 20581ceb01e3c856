/* The keys of self-gravity and of the external fields. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_SETTINGS_H
#define ASPHODEL_PHYSICS_GRAVITY_SETTINGS_H

#include "engine/module.h"
#include "physics/gravity/external.h"

/* Codes differ in the fourth digit of G. */
#define SPREAD_OF_G 1e-3

typedef struct {
    bool self;
    double constant;
    double softening[PARTICLE_TYPES], max_physical_softening[PARTICLE_TYPES];
    int64_t mesh;
    bool adaptive_softening;
    double tolerance, step_accuracy;
    ParamList external; /* of ExternalField */
} GravitySettings;

extern const ParamTable gravity_keys;

static inline const GravitySettings *gravity_settings(const Params *params)
{
    return params_settings(params, &gravity_keys);
}

/* The comoving Plummer length of a type, at that scale factor. */
static inline double gravity_softening(const Params *params, int type, double scale)
{
    const GravitySettings *gravity = gravity_settings(params);
    return fmin(gravity->softening[type], gravity->max_physical_softening[type] / scale);
}

/* Whether any external field depends on G. */
bool external_has_mass(const Params *params);

/* Refuses self-gravity for a type that has particles and no softening. */
bool gravity_check_softening(const Params *params, const int64_t counts[PARTICLE_TYPES],
                             Error *error);

/* Module.resolve and Module.check: the defaults that follow from other keys, and the refusals. */
bool gravity_resolve(const ResolveContext *run, Error *error);
bool gravity_check(const Params *params, Error *error);

#endif
