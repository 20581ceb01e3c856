/* The keys of the Ohmic resistivity. */
#ifndef ASPHODEL_PHYSICS_OHMIC_SETTINGS_H
#define ASPHODEL_PHYSICS_OHMIC_SETTINGS_H

#include "engine/module.h"
#include "physics/ohmic/law.h"

extern const ParamTable ohmic_keys;

/* Refuses lists of resistivities and densities that make no law. */
bool ohmic_resolve(const ResolveContext *run, Error *error);

/* Whether the keys give a resistivity above zero. */
bool ohmic_is_on(const Params *params);

/* That resistivity against the density, in the internal units of `scales`. */
ResistivityLaw ohmic_law(const Params *params, const Scales *scales);

#endif
