#ifndef ASPHODEL_PHYSICS_GRAVITY_WALK_LISTS_H
#define ASPHODEL_PHYSICS_GRAVITY_WALK_LISTS_H

#include "physics/gravity/loops.h"

/* What a walk of the mass tree fills. */
typedef struct {
    IndexList candidates, pending; /* the second have yet to have their images summed */
    Verdicts verdicts;
    IndexList leaves, imaged_leaves;
} WalkLists;

enum { WALK_LISTS = sizeof(WalkLists) / sizeof(IndexList), LISTS_WITHOUT_IMAGES = 6 };

/* Sets `all` to them, with those for images last. */
static inline void walk_lists_of(WalkLists *lists, IndexList *all[WALK_LISTS])
{
    Verdicts *verdicts = &lists->verdicts;
    IndexList *const each[WALK_LISTS] = {
        &lists->candidates,   &verdicts->accepted, &verdicts->close,
        &verdicts->distant,   &verdicts->opened,   &lists->leaves,
        &lists->pending,      &verdicts->imaged,   &verdicts->opened_for_images,
        &lists->imaged_leaves};
    for (int k = 0; k < WALK_LISTS; k++)
        all[k] = each[k];
}

/* What the k-th of them needs, if one that is in use needs `room`. */
static inline size_t walk_list_room(int k, bool with_images, size_t room)
{
    return with_images || k < LISTS_WITHOUT_IMAGES ? room : LEAF_SIZE;
}

#endif
