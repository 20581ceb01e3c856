/* The keys of star formation, and the checks of what it starts from. */
#ifndef ASPHODEL_PHYSICS_STAR_FORMATION_SETTINGS_H
#define ASPHODEL_PHYSICS_STAR_FORMATION_SETTINGS_H

#include "engine/module.h"

/* The name of a dataset of stars. */
#define PENDING_SUPERNOVAE "PendingSupernovae"

typedef struct {
    bool enabled, feedback;
    double hydrogen_density, max_temperature, efficiency, mass_per_supernova;
    int64_t seed;
} StarFormationSettings;

extern const ParamTable star_formation_keys;

static inline const StarFormationSettings *star_formation_settings(const Params *params)
{
    return params_settings(params, &star_formation_keys);
}

static inline bool stars_form(const Params *params)
{
    return star_formation_settings(params)->enabled;
}

/* Whether the stars that form set off supernovae. */
static inline bool stars_give_feedback(const Params *params)
{
    return stars_form(params) && star_formation_settings(params)->feedback;
}

/* Collective. Refuses a run that cannot form stars, and completes the keys of one that can. */
bool star_formation_resolve(const ResolveContext *run, Error *error);

/* Collective. Refuses a star with an impossible number of pending supernovae. */
bool star_formation_prepare(MPI_Comm comm, Params *params, ParticleSet *set, Error *error);

#endif
