/* Sums over all particles that are the same on any layout: plain within a leaf, which is the same
 * everywhere, and exact across leaves. */
#ifndef ASPHODEL_ENGINE_LEAF_SUMS_H
#define ASPHODEL_ENGINE_LEAF_SUMS_H

#include "engine/simulation.h"

enum { MOST_LEAF_SUMS = 64 };

/* Adds the terms of the particles [first, first + count) of one leaf to `sums`, which start as
 * zero. Several threads call it at once. */
typedef void LeafTerms(const void *context, const Simulation *sim, size_t first, size_t count,
                       double *sums);

/* Collective. Sets `count` totals. */
void sum_over_leaves(const Simulation *sim, LeafTerms *terms, const void *context, size_t count,
                     double *totals);

/* The same for terms that read no particle, so that none has to be fetched. */
void sum_known_terms(const Simulation *sim, LeafTerms *terms, const void *context, size_t count,
                     double *totals);

#endif
