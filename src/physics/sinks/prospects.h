/* Flags the active gas that sinks may take, or that may become one, so that the host sees no other.
 */
#ifndef ASPHODEL_PHYSICS_SINKS_PROSPECTS_H
#define ASPHODEL_PHYSICS_SINKS_PROSPECTS_H

#include "engine/pass.h"

enum { FLAG_NEAR_SINK = 1 << 1, FLAG_DENSE = 1 << 2 };

typedef struct {
    Field contact; /* {0} while there are no sinks */
    Field density;
    double least_density; /* for creation, in internal units; or NAN */
} Prospects;

DECLARE_KERNEL(RunKernel, flag_prospects);

#endif
