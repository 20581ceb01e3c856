/* Where the points of other ranks are, and the way to ask them about a place. The ranks meet in
 * turns, so that none holds more of the others' particles than one rank's share. */
#ifndef ASPHODEL_ANALYSIS_BORDERS_H
#define ASPHODEL_ANALYSIS_BORDERS_H

#include "analysis/kd_tree.h"

/* A place, and how far around it something is sought. */
typedef struct {
    double position[3];
    double squared_reach;
    int64_t label;
} Probe;

typedef LIST_OF(Probe) Probes;

typedef struct {
    Exchange *exchange;
    const KdTree *tree;
    Bounds *tops; /* of every rank's tree */
} Borders;

/* Collective. The caller frees `tops`. */
Borders borders_share(Exchange *exchange, const KdTree *tree);

/* The rank that this one asks in that turn, from 1 to one less than the ranks. */
int borders_host(const Borders *borders, int turn);

/* Whether that rank may have a point within reach of `bounds`. */
bool borders_touch(const Borders *borders, int rank, const Bounds *bounds, double squared_reach);

/* Between this rank, its host, and the rank whose host it is. Returns the probes of the latter, and
 * the route that they took; the caller frees both. */
Probes borders_send(const Borders *borders, int turn, const Probes *probes, Route *route);

#endif
