/* Which particles link into groups, and across what distance. */
#ifndef ASPHODEL_ANALYSIS_LINKING_H
#define ASPHODEL_ANALYSIS_LINKING_H

#include "analysis/matter.h"

typedef struct {
    int type;
    double length;
    int64_t min_members;
} Linking;

/* Why such particles cannot be linked; NULL if they can. */
const char *linking_obstacle(const Params *params, const SetHeader *header,
                             const int64_t counts[PARTICLE_TYPES]);

Linking linking_of(const Params *params, const Matter *matter);

#endif
