/* A thread is a vector of one lane: it finds the candidates of one target, and calls a pair kernel.
 */
#include "backend/gpu/carriers.h"
#include "backend/gpu/walk.h"
#include "backend/mirrors.h"

/* Bit k is set if the leaf's k-th particle is a candidate. */
INLINE unsigned sift(const Leaf *given, const Probe *probe, const SearchRule *rule)
{
    const Leaf *leaf = __builtin_assume_aligned(given, CACHE_LINE);
    const float of_others = rule->mutual ? rule->margin : 0;
    unsigned bits = 0;
#pragma GCC unroll 16
    for (unsigned k = 0; k < LEAF_SIZE; k++) {
        float squared = 0;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            float apart =
                cells_between(probe->center[axis], leaf->cell[axis][k]) * rule->cell[axis];
            squared += apart * apart;
        }
        const float reach = MAX(probe->radius, of_others * leaf->reach[k]);
        bits |= (unsigned)((squared <= reach * reach) & (leaf->reach[k] > 0)) << k;
    }
    return bits;
}

/* Returns the number of the target's candidates, and lists as many as there is `room` for, in
 * global order. One copy serves all pair kernels. */
__attribute__((noinline)) static uint32_t search(const State *state, const SearchSpace *space,
                                                 uint32_t target, uint32_t *restrict list,
                                                 uint32_t room)
{
    const SearchRule rule = space->rule;
    const Probe probe = probe_of_target(state, &rule, target);
    Walk own = walk_begin(&space->tree), foreign = walk_begin(&space->halo_tree);
    uint32_t local = NO_LEAF, remote = NO_LEAF, length = 0;
    for (;;) {
        local = local == NO_LEAF ? walk_on(&own, &probe, &rule) : local;
        remote = remote == NO_LEAF ? walk_on(&foreign, &probe, &rule) : remote;
        const bool is_remote = remote != NO_LEAF && space->leaves_before[remote] <= local;
        if (!is_remote && local == NO_LEAF)
            return length;
        const size_t leaf = is_remote ? space->tree.leaf_count + remote : local;
        remote = is_remote ? NO_LEAF : remote;
        local = is_remote ? local : NO_LEAF;
        FOR_EACH_BIT (k, sift(&space->leaves[leaf], &probe, &rule)) {
            if (length < room)
                list[length] = offset_of_record(space, leaf * LEAF_SIZE + k);
            length++;
        }
    }
}

/* What a Group of one points to. */
typedef struct {
    uint32_t target, own_offset, length;
} Lane;

INLINE Group group_of(const SearchSpace *space, const Lane *lane, const uint32_t *offsets)
{
    return (Group){.count = 1,
                   .consecutive = true,
                   .target = &lane->target,
                   .own_offset = &lane->own_offset,
                   .list_length = &lane->length,
                   .offsets = offsets,
                   .rounds = (int)lane->length,
                   .records = space->records};
}

INLINE bool may_meet_images(const State *state, const PairJob *job, Group group)
{
    const Targets targets = targets_of(state, &group);
    return faces_in_reach(state, job->image_reach, &targets) != 0;
}

void carry_PairKernel(AnyKernel *kernel, const State *state, const void *constants,
                      const void *given, size_t thread)
{
    const PairJob *job = given;
    const SearchSpace *space = &job->space;
    const LongList *list = job->lists ? &job->lists[thread] : NULL;
    uint32_t offsets[SHORT_LIST];
    Lanes scratch[SHORT_LIST * SCRATCH_PER_ROUND];
    Lane lane = {.target = list ? list->target : selected(&job->targets, thread)};
    lane.own_offset = offset_of_record(space, lane.target);
    lane.length =
        list ? list->found + list->images : search(state, space, lane.target, offsets, SHORT_LIST);
    Group group = group_of(space, &lane, list ? job->offsets + list->start : offsets);
    if (!list &&
        (lane.length > SHORT_LIST || (job->has_mirrors && may_meet_images(state, job, group)))) {
        job->deferred[ATOMIC_ADD(&job->result->deferred, 1)] =
            (LongList){.target = lane.target, .found = lane.length};
        return;
    }
    group.has_images = list && list->images > 0;
    group.scratch = list ? (void *)(job->scratch + list->start * SCRATCH_PER_ROUND) : scratch;
    ((PairKernel *)kernel)(state, constants, &group);
    tally_add(&job->result->candidates, thread, lane.length);
}

INLINE void make_image(const State *state, const PairJob *job, const LongList *list,
                       const Targets *targets, unsigned face_bits, int round)
{
    const SearchSpace *space = &job->space;
    const size_t image = (size_t)list->first_image + list->images;
    float *record = space->records + (job->first_image_record + image) * space->floats;
    const float *original = record_at(targets, targets->group->offsets[round]);
    for (size_t k = 0; k < space->floats; k++)
        lanes_store(record + k, lanes_load(original + k));
    job->mirrors[image] = mirror_record(state, targets, 0, face_bits, record);
    job->offsets[list->start + list->found + list->images] =
        offset_of_record(space, job->first_image_record + image);
}

void fill_long_lists_device(const State *state, const void *constants, size_t thread)
{
    const PairJob *job = constants;
    LongList *list = &job->lists[thread];
    uint32_t *offsets = job->offsets + list->start;
    search(state, &job->space, list->target, offsets, list->found);
    if (!job->has_mirrors)
        return;
    const Lane lane = {list->target, offset_of_record(&job->space, list->target), list->found};
    const Group group = group_of(&job->space, &lane, offsets);
    const Targets targets = targets_of(state, &group);
    const unsigned near = faces_in_reach(state, job->image_reach, &targets);
    list->images = 0;
    for (unsigned face_bits = 1; face_bits <= near; face_bits++) {
        if (!faces_make_images(&state->mirrors, near, face_bits))
            continue;
        for (int round = 0; round < group.rounds; round++) {
            if (!mask_bits(image_is_near(state, job->image_reach, &targets, round, face_bits)))
                continue;
            if (job->mirrors)
                make_image(state, job, list, &targets, face_bits, round);
            list->images++;
        }
    }
}
