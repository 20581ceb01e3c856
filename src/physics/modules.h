/* All physics, as physics/modules.def lists it. */
#ifndef ASPHODEL_PHYSICS_MODULES_H
#define ASPHODEL_PHYSICS_MODULES_H

#include "engine/module.h"

extern const ModuleList physics_modules;

/* Adds their keys to the parameter table. Call it before any Params exist, as often as you like. */
void physics_register(void);

/* All collective. Each calls that member of every Module, up to the first that fails. */
bool physics_resolve(const ResolveContext *run, Error *error);
bool physics_check(const Params *params, Error *error);
bool physics_prepare(MPI_Comm comm, Params *params, ParticleSet *set, Error *error);

#endif
