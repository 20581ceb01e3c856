/* The settings of the modern scheme. */
#ifndef ASPHODEL_SPH_MODERN_H
#define ASPHODEL_SPH_MODERN_H

#include "base/error.h"
#include "params/params.h"

/* With the modern scheme, suggests its defaults and refuses the settings that it lacks. With any
 * other, refuses those that only it has. */
bool modern_resolve_params(Params *params, Error *error);
void modern_suggest_defaults(Params *params);

/* Does nothing with another scheme. */
void modern_suggest_kernel(Params *params);

#endif
