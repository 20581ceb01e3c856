#include "backend/gpu/sweep_kernels.h"

#include "backend/gpu/walk.h"
#include "engine/pairs.h"
#include "engine/ticks.h"

void expire_leaves_device(const State *state, const void *constants, size_t thread)
{
    (void)state;
    const LeafMarks *marks = constants;
    marks->status[selected(&marks->leaves, thread)] = LEAF_STALE;
}

/* Several threads may store this same value. */
INLINE void want(uint8_t *status)
{
    if (*status == LEAF_STALE)
        *status = LEAF_WANTED;
}

void want_leaves_device(const State *state, const void *constants, size_t thread)
{
    (void)state;
    const LeafMarks *marks = constants;
    want(&marks->status[selected(&marks->leaves, thread)]);
}

/* The very walk that the search will take. */
void want_near_leaves_device(const State *state, const void *constants, size_t thread)
{
    const Scouting *scouting = constants;
    const SearchSpace *space = &scouting->space;
    const uint32_t target = selected(&scouting->targets, thread);
    const Probe probe = probe_of_target(state, &space->rule, target);
    want(&space->status[target / LEAF_SIZE]);
    Walk walk = walk_begin(&space->tree);
    for (uint32_t leaf; (leaf = walk_on(&walk, &probe, &space->rule)) != NO_LEAF;)
        want(&space->status[leaf]);
}

void probe_borders_device(const State *state, const void *constants, size_t thread)
{
    const Scouting *scouting = constants;
    const Selection *targets = &scouting->targets;
    const SearchRule *rule = &scouting->space.rule;
    if (!begins_leaf(targets, thread))
        return;
    const size_t count = end_of_leaf(targets, thread) - thread;
    uint32_t cells[3][LEAF_SIZE] = {{0}};
    Probe probe = {.targets = (1U << count) - 1};
    for (size_t k = 0; k < count; k++) {
        const Probe own = probe_of_target(state, rule, selected(targets, thread + k));
        for (int axis = 0; axis < 3; axis++)
            cells[axis][k] = own.center[axis];
        probe.radius = MAX(probe.radius, own.radius);
    }
    float offsets[LEAF_SIZE];
    for (int axis = 0; axis < 3; axis++)
        enclose(cells[axis], probe.targets, &probe.center[axis], &probe.half[axis], offsets);
    Walk walk = walk_begin(&scouting->territories);
    if (walk_on(&walk, &probe, rule) != NO_LEAF)
        scouting->probes[ATOMIC_ADD(scouting->probe_count, 1)] = probe;
}

/* Only its owner knows when the step of a particle of the halo ends. */
void note_sleepers_device(const State *state, const void *constants, const Group *group)
{
    const SleeperList *list = constants;
    const Targets targets = targets_of(state, group);
    const int64_t tick = wake_tick(state, group->target[0], list->ratio);
    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(&targets, round);
        const uint32_t record = group->offsets[round] / (uint32_t)(list->floats / GATHER_UNIT);
        if (!mask_bits(are_neighbors(&targets, &pair)) ||
            (record < state->particles.count && state->particles.step_end[record] <= tick))
            continue;
        const uint64_t place = ATOMIC_ADD(list->count, 1);
        if (place < list->room)
            list->items[place] = (Sleeper){tick, record};
    }
}

void wake_sleepers_device(const State *state, const void *constants, size_t thread)
{
    const Waking *waking = constants;
    const Sleeper sleeper = waking->items[thread];
    if (atomic_lower(&state->particles.step_end[sleeper.record], sleeper.tick))
        atomic_set_bit(waking->woken, thread);
}
