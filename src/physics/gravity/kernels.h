/* Self-gravity's kernels for a GPU. They only share out the work of the CPU's loops among threads.
 */
#ifndef ASPHODEL_PHYSICS_GRAVITY_KERNELS_H
#define ASPHODEL_PHYSICS_GRAVITY_KERNELS_H

#include "backend/gpu/thread.h"
#include "physics/gravity/effects.h"
#include "physics/gravity/group.h"
#include "physics/gravity/mass_node.h"

typedef struct {
    const MassNode *nodes;
    Moments *moments;
    Multipole *multipoles;
    MassPoints *points;
    Softening softening;
    Selection chosen;
} TreeWork;

/* A thread for each chosen node, for each node, and for each leaf. */
DECLARE_DEVICE_KERNEL(ThreadKernel, measure_masses);
DECLARE_DEVICE_KERNEL(ThreadKernel, predict_multipoles);
DECLARE_DEVICE_KERNEL(ThreadKernel, place_points);

/* Room for the Harmonics of one lane. */
typedef struct {
    float terms[25];
} SeriesPart;

/* What a walk leaves for the sums. */
typedef struct {
    TargetGroup group; /* empty if the walk has had no room */
    Sources sources;
    SeriesPart series[LEAF_SIZE];
} WalkedGroup;

enum { WALK_DONE, WALK_LACKS_ROOM, WALK_LACKS_IMPORTS };

/* The groups of some leaves. */
typedef struct {
    const MassNode *nodes;
    const Moments *moments;
    const Multipole *multipoles;
    const MassPoints *points;
    const uint32_t *leaf_nodes;
    bool adaptive, with_images;
    int rank;
    GroupRules rules;

    Selection leaves;
    size_t list_room, room_each; /* of one list, and of all lists of a group */
    uint32_t *lists;
    uint8_t *outcomes; /* of each walk */
    uint32_t *missing; /* a bit for each node */
    WalkedGroup *walked;

    Ewald ewald;
    Effects effects;
    Tally *interactions;
} Tile;

/* A thread for each group. */
DECLARE_DEVICE_KERNEL(ThreadKernel, walk_to_imports);
DECLARE_DEVICE_KERNEL(ThreadKernel, walk_to_sources);

/* LEAF_SIZE threads for each group: one for each partial sum of its series, or for each target.
 * The sums with a mesh need far more of a thread's own memory. */
DECLARE_DEVICE_KERNEL(ThreadKernel, expand_distant_nodes);
DECLARE_DEVICE_KERNEL(ThreadKernel, attract_targets);
DECLARE_DEVICE_KERNEL(ThreadKernel, attract_targets_beside_mesh);

#endif
