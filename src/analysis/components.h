/* The connected components of a graph that is spread over the ranks. */
#ifndef ASPHODEL_ANALYSIS_COMPONENTS_H
#define ASPHODEL_ANALYSIS_COMPONENTS_H

#include "analysis/matter.h"

/* Between the members at two places. */
typedef struct {
    int64_t ends[2];
} Edge;

typedef LIST_OF(Edge) Edges;

/* Drops the repeats. */
void edges_thin_out(Edges *edges);

/* Collective. A label is a place. At first, each member's is the least of a set of this rank's
 * members, and the edges run between labels. Afterward, it is the least of all the sets that edges
 * connect with its own. Uses up the edges. */
void components_join(Matter *matter, Edges *edges, int64_t *labels);

#endif
