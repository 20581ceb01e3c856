/* The catalog of friends-of-friends groups. */
#ifndef ASPHODEL_ANALYSIS_GROUPS_H
#define ASPHODEL_ANALYSIS_GROUPS_H

#include "analysis/group_sums.h"
#include "analysis/linking.h"

/* This rank's shares of two sequences. The groups come by falling mass and then by their least ID,
 * and the IDs of their members by group, type and ID. */
typedef struct {
    Linking linking;
    Group *groups;
    uint64_t *ids;
    Span group_share, id_share;
    int64_t group_total, id_total;
} GroupCatalog;

/* Collective. */
GroupCatalog groups_find(Matter *matter, Linking linking);
void groups_free(GroupCatalog *catalog);

#endif
