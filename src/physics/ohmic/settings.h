/* The keys of the Ohmic resistivity. */
#ifndef ASPHODEL_PHYSICS_OHMIC_SETTINGS_H
#define ASPHODEL_PHYSICS_OHMIC_SETTINGS_H

#include "engine/module.h"
#include "physics/ohmic/law.h"

extern const ParamTable ohmic_keys;

bool ohmic_resolve(const ResolveContext *run, Error *error);

/* Whether the keys give a resistivity above zero. */
bool ohmic_is_on(const Params *params);

/* Of that resistivity. */
ResistivityLaw ohmic_law(const Params *params, const Scales *scales);

#endif
