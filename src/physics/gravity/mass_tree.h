/* The tree of self-gravity. Node k of level l holds the leaves [k, k + 1) FAN_OUT^l of the global
 * order, so its shape and its moments do not depend on who owns them.
 *
 * A rank keeps the nodes above its own leaves, and their children. A node that spans several
 * segments is shared: each rank below it keeps it, and can answer for it. What lies deeper on other
 * ranks is imported for one step, where needed. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_MASS_TREE_H
#define ASPHODEL_PHYSICS_GRAVITY_MASS_TREE_H

#include <omp.h>

#include "base/stamps.h"
#include "engine/backend.h"
#include "physics/gravity/loops.h"
#include "physics/gravity/mass_node.h"

/* The children of shared nodes on one level, between the ranks that keep them and those that keep
 * only their parents. */
typedef struct {
    Route route;      /* from the second to the first */
    IndexList served; /* the nodes that have come along it */
} Subscriptions;

/* What a GPU has of the tree. It keeps the moments, of which the host gets only those of the root
 * and those that other ranks need. */
typedef struct {
    LIST_OF(MassNode) nodes;
    LIST_OF(Moments) moments;
    LIST_OF(Multipole) multipoles;
    LIST_OF(MassPoints) points; /* of the local leaves, and then of the imported ones */
    IndexList leaf_nodes;
} DeviceMassTree;

typedef struct {
    Device *device; /* NULL on the CPU */
    DeviceMassTree on_device;
    Domain *domain;
    const State *state;
    Softening softening;
    float reach; /* as in TreeArrays */
    LeafPlacer *place;

    /* The resident nodes come first, then the imports. */
    LIST_OF(MassNode) nodes;
    LIST_OF(Multipole) multipoles;
    LIST_OF(MassPoints) points;   /* of the imported leaves */
    LIST_OF(PointCache *) caches; /* of each thread */
    size_t resident;
    Moments *moments;
    IndexList leaf_nodes;                 /* of each local leaf */
    IndexList grafts;                     /* resident nodes whose content is imported */
    LIST_OF(Subscriptions) subscriptions; /* for each level below a shared root */
    Stamps stamps;                        /* of the resident nodes' content */
} MassTree;

/* Collective. Lays out the nodes for the domain's segments. All leaves have to be updated next. */
void mass_tree_build(MassTree *tree);
/* It can be built again. */
void mass_tree_free(MassTree *tree);

/* Collective. Measures the local `leaves` and all above them again, and drops the imports. */
void mass_tree_update(MassTree *tree, const IndexList *leaves);

/* Makes the Multipoles of a node's children current. Any thread may call it. */
void mass_tree_refresh(MassTree *tree, uint32_t node);

static inline void mass_tree_touch(MassTree *tree, uint32_t node)
{
    if (node < tree->resident && !stamps_is_current(&tree->stamps, node))
        mass_tree_refresh(tree, node);
}

/* The calling thread's. It holds until the next import, and so do the arrays. */
static inline PointSupply mass_tree_points(const MassTree *tree)
{
    return (PointSupply){tree->state,       &tree->softening,
                         tree->place,       tree->caches.items[omp_get_thread_num()],
                         tree->stamps.now,  tree->leaf_nodes.count,
                         tree->points.items};
}

static inline TreeArrays mass_tree_arrays(const MassTree *tree)
{
    return (TreeArrays){tree->multipoles.items,
                        mass_tree_points(tree),
                        &tree->state->box,
                        tree->softening.adaptive,
                        tree->reach,
                        0};
}

/* Whether the tree has to sum the further images of a periodic box. */
static inline bool mass_tree_needs_ewald(const MassTree *tree)
{
    return tree->state->box.periodic[0] && tree->reach == 0;
}

static inline double mass_tree_total_mass(const MassTree *tree)
{
    return tree->moments[NODE_ROOT].mass;
}

static inline bool mass_node_is_foreign(const MassTree *tree, const MassNode *node)
{
    return node->owner != OWNER_SHARED && node->owner != tree->domain->exchange.rank;
}

/* A resident node. */
uint32_t mass_tree_find(const MassTree *tree, NodeName name);

/* Whether a node spans several segments, and whom this rank asks for it if it has no part in it. */
typedef struct {
    bool is_shared;
    int contact;
} Keepers;

Keepers mass_tree_keepers(const MassTree *tree, NodeName name);

int mass_tree_child_count(const MassTree *tree, NodeName name);
/* Appends the children of a node, which have its owner so far. */
void mass_tree_branch(MassTree *tree, uint32_t node);

/* Collective. Asks for the children of this rank's shared nodes that it does not keep itself. */
void mass_tree_subscribe(MassTree *tree);
/* Among neighbors, for each level in turn. Sends the moments of the `changed` nodes to those who
 * have asked for them, and adds the nodes whose moments have come, in no order. */
void mass_tree_share(MassTree *tree, int level, IndexList *changed);

/* Collective. Fetches the absent content of the `wanted` nodes, which may repeat, and some of that
 * of their children. Returns false if no rank wants any. */
bool mass_tree_import(MassTree *tree, const IndexList *wanted);

#endif
