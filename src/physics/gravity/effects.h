/* What follows for a particle from its sums over the tree. This is compiled for the GPU too. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_EFFECTS_H
#define ASPHODEL_PHYSICS_GRAVITY_EFFECTS_H

#include "physics/gravity/adaptive.h"
#include "physics/gravity/loops.h"

/* All set the potential. The first two set the length of the acceleration too, for the active
 * particles, and only the second adds it to their forces and limits their steps. */
typedef enum { FOR_PULL, FOR_FORCES, FOR_POTENTIAL } Purpose;

/* See SelfGravity. */
typedef struct {
    Purpose purpose;
    Field potential, last_acceleration, ambient_pull, steepness, last_step, mesh_acceleration;
    const float *mesh_depth; /* NULL without a mesh */
    Adaptive adaptive;
    Softening softening;
    double constant, step_accuracy, total_mass;
    int criterion;
} Effects;

/* To the group's target t. */
void effects_apply(const Effects *gravity, const State *state, const TargetGroup *group,
                   const Sources *sources, int t, const float sums[SUM_COUNT]);

/* A node in the series counts once. */
size_t count_interactions(const TargetGroup *group, const Sources *sources);

#endif
