/* A node of the tree that physics/gravity/mass_tree.h describes. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_MASS_NODE_H
#define ASPHODEL_PHYSICS_GRAVITY_MASS_NODE_H

#include "physics/gravity/moments.h"

/* The first node has no mass, and fills up vectors. */
enum { NODE_NONE, NODE_ROOT };
enum { OWNER_SHARED = -1 };
#define CONTENT_ABSENT UINT32_MAX

/* The same on every rank. */
typedef struct {
    int64_t index;
    int level;
} NodeName;

typedef struct {
    NodeName name;
    int owner; /* this rank, OWNER_SHARED, or the rank to ask for it */
    uint32_t parent;
    uint32_t content; /* its first child, or at level 0 its number in a PointSupply */
    uint8_t children;
    bool marked; /* scratch; false between calls */
} MassNode;

/* Sets the moments of a node whose content is here. */
static inline void mass_node_measure(const State *state, const Softening *softening,
                                     const MassNode *nodes, uint32_t index, Moments *moments)
{
    const MassNode *node = &nodes[index];
    moments[index] = node->name.level == 0
                         ? moments_of_leaf(state, softening, node->content)
                         : moments_join(state, &moments[node->content], node->children);
}

#endif
