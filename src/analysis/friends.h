/* Friends of friends (Davis et al. 1985). */
#ifndef ASPHODEL_ANALYSIS_FRIENDS_H
#define ASPHODEL_ANALYSIS_FRIENDS_H

#include "analysis/borders.h"

/* Collective. Links the points of the tree that are at most `length` apart. Returns each member's
 * label in a new block: the least place among those that it is linked with, itself included. */
int64_t *friends_link(Matter *matter, const Borders *borders, double length);

#endif
