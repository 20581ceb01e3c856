/* The keys of the supernovae. */
#ifndef ASPHODEL_PHYSICS_SUPERNOVAE_SETTINGS_H
#define ASPHODEL_PHYSICS_SUPERNOVAE_SETTINGS_H

#include "engine/module.h"

/* In ergs. */
static const double USUAL_SUPERNOVA_ENERGY = 1e51;

typedef struct {
    double time, position[3];
    double energy; /* NAN for supernovae.energy */
} ListedSupernova;

typedef enum { PLACEMENT_VOLUME, PLACEMENT_MASS } Placement;

typedef struct {
    ParamList events; /* of ListedSupernova */
    double rate, energy;
    Placement placement;
    int64_t seed;
} SupernovaSettings;

extern const ParamTable supernova_keys;

static inline const SupernovaSettings *supernova_settings(const Params *params)
{
    return params_settings(params, &supernova_keys);
}

/* Whether any may go off: from the list, at a rate, or from stars. */
bool supernovae_are_on(const Params *params);

/* The run's unit of energy, in ergs. */
double energy_unit_in_ergs(const Params *params);

/* Collective. Refuses a listed supernova that lies far from all particles. */
bool supernovae_prepare(MPI_Comm comm, Params *params, ParticleSet *set, Error *error);

/* Collective. Completes and checks the keys, and refuses a run that cannot have supernovae. */
bool supernovae_resolve(const ResolveContext *run, Error *error);

#endif
