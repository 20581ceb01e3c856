/* Walks of the mass tree, level by level, so that a whole vector of nodes is judged at once. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_WALK_H
#define ASPHODEL_PHYSICS_GRAVITY_WALK_H

#include "physics/gravity/mass_tree.h"
#include "physics/gravity/walk_lists.h"

/* One thread's buffers; all but the first two members start as zero. */
typedef struct {
    MassTree *tree;
    const Opening *opening;
    WalkLists lists;
    IndexList *missing; /* during walk_for_imports */
} Walker;

void walker_free(Walker *walker);

/* Appends to `missing` the nodes that the group opens and whose content is absent. It looks below
 * the opened nodes `from`. The root is always open. */
void walk_for_imports(Walker *walker, const TargetGroup *group, const uint32_t *from, size_t count,
                      IndexList *missing);

/* Needs all imports. The lists hold until the walker's next use. */
Sources walk_for_sources(Walker *walker, const TargetGroup *group);

#endif
