/* The particles' attraction of each other: a Barnes & Hut (1986) tree with quadrupoles, whose
 * distant nodes act on a leaf through a local expansion. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_SELF_GRAVITY_H
#define ASPHODEL_PHYSICS_GRAVITY_SELF_GRAVITY_H

#include "engine/simulation.h"
#include "physics/gravity/adaptive.h"
#include "physics/gravity/device_walks.h"
#include "physics/gravity/long_range.h"

/* Nothing in here outlasts a step that could not be rebuilt from the State, bit for bit. */
typedef struct {
    Field potential;
    Field last_acceleration; /* its length, per G */
    Field ambient_pull;      /* see physics/gravity/partner.h; per G */
    Field steepness;         /* see physics/gravity/orbit_step.h */
    Field last_step;         /* what self-gravity allowed at the last update */
    Adaptive adaptive;       /* {0} unless the softening of gas follows its support */
    int criterion, interactions_counter, tree_timer, mesh_timer;

    Isa isa;
    MassTree tree;
    Ewald ewald;
    LongRange mesh; /* {0} without one */
    const float
        *mesh_depth; /* during a pass, and on the GPU if there is one; NULL without a mesh */
    double longest_stride;
    double softening_scale; /* the scale factor when a stride last ended */
    double constant;        /* G, in internal units */
    double step_accuracy;
    int64_t rebuilds; /* the simulation's, when the tree was laid out */
    IndexList kicked; /* the leaves that were active in the last step */
    LIST_OF(Walker) walkers;
    DeviceWalks device_walks;
} SelfGravity;

void self_gravity_plan(SelfGravity *gravity, Plan *plan);
void self_gravity_free(SelfGravity *gravity);

#endif
