/* The particles of a leaf that walk the tree together. This is compiled for the GPU too. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_GROUP_H
#define ASPHODEL_PHYSICS_GRAVITY_GROUP_H

#include "physics/gravity/loops.h"

typedef struct {
    bool only_active, needs_depth;
    float tolerance;
    float reach;                           /* as in TreeArrays */
    Field last_acceleration, ambient_pull; /* see SelfGravity; without the second, no partners */
    double total_mass;
    float most_softening; /* of all particles */
} GroupRules;

/* From the leaf's `points` and its `own` moments. The group is empty if all particles have been
 * removed from the leaf. */
void group_load(const GroupRules *rules, const State *state, uint32_t leaf,
                const MassPoints *points, const Moments *own, TargetGroup *group);

#endif
