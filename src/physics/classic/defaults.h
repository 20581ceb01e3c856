#ifndef ASPHODEL_PHYSICS_CLASSIC_DEFAULTS_H
#define ASPHODEL_PHYSICS_CLASSIC_DEFAULTS_H

#include "params/params.h"

/* Settings that name no scheme get classic if they use one of its own keys. Then suggests the
 * scheme's viscosity and kernel. Needs kernel.dim. */
void classic_suggest_defaults(Params *params);

#endif
