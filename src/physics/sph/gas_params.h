/* The choice between the two schemes for gas, and the defaults that follow from it. */
#ifndef ASPHODEL_PHYSICS_SPH_GAS_PARAMS_H
#define ASPHODEL_PHYSICS_SPH_GAS_PARAMS_H

#include "base/error.h"
#include "params/params.h"

/* Settings that name no scheme get classic if they use one of its own keys. */
void gas_choose_scheme(Params *params);

/* Suggests the scheme's dissipation, and refuses the settings that belong to another scheme. */
bool gas_resolve_params(Params *params, Error *error);

/* Needs the scheme and kernel.dim. */
void gas_suggest_kernel(Params *params);

#endif
