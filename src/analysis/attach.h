/* The particles that take no part in the linking join the group of the nearest one that does, as in
 * GADGET (Dolag et al. 2009). */
#ifndef ASPHODEL_ANALYSIS_ATTACH_H
#define ASPHODEL_ANALYSIS_ATTACH_H

#include "analysis/borders.h"

/* The label of a particle that belongs to no set. */
#define NO_LABEL INT64_MAX

/* Collective. Gives each member that is not of the tree's `type` the label of the nearest that is,
 * or NO_LABEL if none is within `reach`. Among equally near ones, the least label wins. */
void attach_to_nearest(const Matter *matter, const Borders *borders, int type, double reach,
                       int64_t *labels);

#endif
