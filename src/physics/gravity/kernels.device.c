#include "physics/gravity/kernels.h"

#include "physics/gravity/expansion.h"
#include "physics/gravity/walk_lists.h"

_Static_assert(sizeof(SeriesPart) == sizeof(Harmonics), "one stands for the other");

void measure_masses_device(const State *state, const void *constants, size_t thread)
{
    const TreeWork *work = constants;
    mass_node_measure(state, &work->softening, work->nodes, selected(&work->chosen, thread),
                      work->moments);
}

void predict_multipoles_device(const State *state, const void *constants, size_t thread)
{
    const TreeWork *work = constants;
    multipoles_now(state, &work->moments[thread], 1, &work->multipoles[thread]);
}

void place_points_device(const State *state, const void *constants, size_t thread)
{
    const TreeWork *work = constants;
    opening_device.place(state, &work->softening, thread, &work->points[thread]);
}

INLINE TreeArrays arrays_of(const State *state, const Tile *tile, float reach, int target)
{
    return (TreeArrays){
        tile->multipoles, {.imported = tile->points}, &state->box, tile->adaptive, reach, target};
}

typedef struct {
    const Tile *tile;
    TreeArrays arrays;
    WalkLists lists;
    bool misses_any;
} Walker;

#include "physics/gravity/walk_steps.h"

INLINE bool make_room(IndexList *list, size_t count)
{
    return count <= list->capacity;
}

INLINE const MassNode *node_at(const Walker *walker, uint32_t node)
{
    return &walker->tile->nodes[node];
}

INLINE bool node_is_own(const Walker *walker, const MassNode *node)
{
    return node->owner == walker->tile->rank;
}

/* All multipoles are current. */
INLINE void touch_node(Walker *walker, uint32_t node)
{
    (void)walker, (void)node;
}

INLINE void judge_nodes(Walker *walker, const TargetGroup *group, const IndexList *candidates,
                        bool pending)
{
    opening_device.judge(&walker->arrays, group, candidates, pending, &walker->lists.verdicts);
}

INLINE void note_missing(Walker *walker, uint32_t node)
{
    walker->misses_any = true;
    atomic_set_bit(walker->tile->missing, node);
}

INLINE void begin_walk(const State *state, const Tile *tile, size_t thread, Walker *walker,
                       TargetGroup *group)
{
    const uint32_t leaf = selected(&tile->leaves, thread);
    group_load(&tile->rules, state, leaf, &tile->points[leaf],
               &tile->moments[tile->leaf_nodes[leaf]], group);
    *walker = (Walker){.tile = tile, .arrays = arrays_of(state, tile, tile->rules.reach, 0)};
    IndexList *all[WALK_LISTS];
    walk_lists_of(&walker->lists, all);
    uint32_t *items = tile->lists + thread * tile->room_each;
    for (int k = 0; k < WALK_LISTS; items += all[k++]->capacity)
        *all[k] = (IndexList){items, 0, walk_list_room(k, tile->with_images, tile->list_room)};
}

void walk_to_imports_device(const State *state, const void *constants, size_t thread)
{
    const Tile *tile = constants;
    Walker walker;
    TargetGroup group;
    begin_walk(state, tile, thread, &walker, &group);
    IndexList *opened = &walker.lists.verdicts.opened;
    opened->items[opened->count++] = NODE_ROOT;
    const bool has_room = group.count == 0 || find_missing(&walker, &group);
    tile->outcomes[thread] = !has_room           ? WALK_LACKS_ROOM
                             : walker.misses_any ? WALK_LACKS_IMPORTS
                                                 : WALK_DONE;
}

void walk_to_sources_device(const State *state, const void *constants, size_t thread)
{
    const Tile *tile = constants;
    Walker walker;
    TargetGroup group;
    WalkedGroup *walked = &tile->walked[thread];
    begin_walk(state, tile, thread, &walker, &group);
    const bool has_room =
        group.count == 0 || find_sources(&walker, &group, tile->with_images, &walked->sources);
    group.count = has_room ? group.count : 0;
    walked->group = group;
    tile->outcomes[thread] = has_room ? WALK_DONE : WALK_LACKS_ROOM;
    if (group.count > 0)
        tally_add(tile->interactions, thread, count_interactions(&group, &walked->sources));
}

void expand_distant_nodes_device(const State *state, const void *constants, size_t thread)
{
    const Tile *tile = constants;
    WalkedGroup *walked = &tile->walked[thread / LEAF_SIZE];
    if (walked->group.count == 0)
        return;
    const TreeArrays arrays = arrays_of(state, tile, 0, 0);
    const IndexList nodes = walked->sources.distant_nodes;
    Harmonics series = {0};
    for (size_t k = thread % LEAF_SIZE; k < nodes.count; k += LEAF_SIZE) {
        const Distant node = distant_nodes(&arrays, &walked->group, nodes.items + k);
        expand(&node, &series);
    }
    memcpy(&walked->series[thread % LEAF_SIZE], &series, sizeof series);
}

INLINE void attract_target(const State *state, const Tile *tile, size_t thread, float reach)
{
    const WalkedGroup *walked = &tile->walked[thread / LEAF_SIZE];
    const TargetGroup *group = &walked->group;
    const int t = (int)(thread % LEAF_SIZE);
    if (t >= group->count)
        return;
    const TreeArrays arrays = arrays_of(state, tile, reach, t);
    float sums[LEAF_SIZE][SUM_COUNT];
    attraction_loop_device.sum(&arrays, &tile->ewald, group, &walked->sources, sums);
    if (walked->sources.distant_nodes.count > 0)
        add_series(group, targets_served(&arrays, group), walked->series, sums);
    effects_apply(&tile->effects, state, group, &walked->sources, t, sums[t]);
}

void attract_targets_device(const State *state, const void *constants, size_t thread)
{
    attract_target(state, constants, thread, 0);
}

void attract_targets_beside_mesh_device(const State *state, const void *constants, size_t thread)
{
    attract_target(state, constants, thread, ((const Tile *)constants)->rules.reach);
}
