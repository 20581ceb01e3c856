/* How far the targets of a pass search. */
#ifndef ASPHODEL_BACKEND_REACH_H
#define ASPHODEL_BACKEND_REACH_H

#include "engine/pass.h"
#include "tree/search.h"

static inline SearchRule search_rule(const State *state, Reach reach)
{
    const Box *box = &state->box;
    return (SearchRule){
        .now = state->clock.now,
        .cell = {box_cell(box, 0), box_cell(box, 1), box_cell(box, 2)},
        .margin = reach == REACH_MARGIN && !supports_are_fixed(state) ? SUPPORT_MARGIN : 1,
        .mutual = reach == REACH_EITHER};
}

/* Around all within `radius` of a place. */
static inline Probe probe_of_cube(const Box *box, const uint64_t place[3], double radius)
{
    Probe cube = {.radius = 0};
    for (int axis = 0; axis < box->dimension; axis++) {
        cube.center[axis] = (uint32_t)(place[axis] >> 32);
        cube.half[axis] = padded_half((float)radius / box_cell(box, axis));
    }
    return cube;
}

/* Among the images in mirrors. */
typedef struct {
    float margin;
    bool others_may_reach; /* farther than the target does */
} ImageReach;

static inline ImageReach image_reach(const State *state, Reach reach)
{
    const SearchRule rule = search_rule(state, reach);
    return (ImageReach){rule.margin, rule.mutual && !supports_are_fixed(state)};
}

#endif
