/* The groups of particles that walk the tree, and the imports that their walks need. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_TARGETS_H
#define ASPHODEL_PHYSICS_GRAVITY_TARGETS_H

#include "physics/gravity/group.h"
#include "physics/gravity/walk.h"

/* One group for each of some local leaves. */
typedef struct {
    MassTree *tree;
    const IndexList *leaves;
    GroupRules rules;
} TargetSet;

/* Any thread may call it. */
void targets_load(const TargetSet *targets, uint32_t leaf, TargetGroup *group);

/* Collective. Fetches all that the groups will open, by the very test of their walks. There is a
 * walker for each thread. */
void targets_import_sources(const TargetSet *targets, Walker *walkers);

#endif
