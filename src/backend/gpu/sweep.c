#include "backend/gpu/sweep.h"

/* Collective. Brings all records that the targets will meet to the device, and up to date. */
static void prepare(DeviceNeighborhood *near, const Pass *pass, Selection targets)
{
    Device *device = near->device;
    near->rule = search_rule(device->host, pass->reach);
    device_records_use(near, pass->record);
    /* A target's walk costs about as much as packing a leaf. */
    if (targets.count > near->tree.leaf_count) {
        device_tree_drift(device, &near->tree);
        device_records_pack(near, true);
    } else if (targets.count > 0) {
        const Scouting scouting = {.space = device_search_space(near), .targets = targets};
        device_run(device, want_near_leaves_device, CONSTANTS(scouting), targets.count);
        device_records_pack(near, false);
    }
    if (device->domain->exchange.size > 1) {
        double start = MPI_Wtime();
        device_halo_exchange(near, targets);
        near->counters->halo_seconds += MPI_Wtime() - start;
    }
}

/* Gives the lists their room on the device. Returns the number of their images. */
static size_t lay_out(DeviceNeighborhood *near, LongList *lists, size_t count, PairJob *job)
{
    Device *device = near->device;
    size_t entries = 0, images = 0;
    for (LongList *list = lists; list < lists + count; list++) {
        list->start = entries;
        list->first_image = (uint32_t)images;
        entries += (size_t)list->found + list->images;
        images += list->images;
    }
    DEVICE_ASSIGN(device, &near->deferred, lists, count);
    DEVICE_RESIZE(device, &near->offsets, entries);
    DEVICE_RESIZE(device, &near->scratch, entries * SCRATCH_PER_ROUND);
    job->lists = near->deferred.items;
    job->offsets = near->offsets.items;
    job->scratch = near->scratch.items;
    return images;
}

/* Once the device has counted them. */
static void add_images(DeviceNeighborhood *near, LongList *lists, size_t count, PairJob *job)
{
    Device *device = near->device;
    device_get(device, lists, job->lists, count * sizeof *lists);
    const size_t images = lay_out(near, lists, count, job);
    const size_t first = (near->tree.leaf_count + near->halo.count) * LEAF_SIZE;
    device_records_reserve(near, first + images, first);
    DEVICE_RESIZE(device, &near->mirrors, images);
    job->space = device_search_space(near);
    job->first_image_record = first;
    job->mirrors = near->mirrors.items;
    device_run(device, fill_long_lists_device, CONSTANTS(*job), count);

    const Record *record = near->record;
    const MirrorJob mirror = {near->records.items + first * record->floats, record->floats,
                              job->mirrors};
    if (record->mirror[ISA_DEVICE])
        device_launch(device, carry_MirrorKernel, (AnyKernel *)record->mirror[ISA_DEVICE],
                      record->constants, CONSTANTS(mirror), images);
}

static void launch_pairs(Device *device, const Pass *pass, const PairJob *job, size_t threads)
{
    device_launch(device, carry_PairKernel, (AnyKernel *)pass->pairs[ISA_DEVICE], pass->constants,
                  CONSTANTS(*job), threads);
}

/* As many at a time as their memory allows, and at least one. */
static void work_on_deferred(DeviceNeighborhood *near, const Pass *pass, PairJob job, size_t count)
{
    Device *device = near->device;
    LongList *lists = NEW_ARRAY(LongList, count);
    device_get(device, lists, job.deferred, count * sizeof *lists);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (size_t entries = 0; end < count && entries < near->long_entries; end++)
            entries += lists[end].found;
        lay_out(near, lists + first, end - first, &job);
        job.mirrors = NULL;
        device_run(device, fill_long_lists_device, CONSTANTS(job), end - first);
        if (job.has_mirrors)
            add_images(near, lists + first, end - first, &job);
        launch_pairs(device, pass, &job, end - first);
    }
    free(lists);
}

static void work_on_targets(DeviceNeighborhood *near, const Pass *pass, Selection targets)
{
    Device *device = near->device;
    if (targets.count == 0)
        return;
    PairResult result = {.deferred = 0};
    DEVICE_ASSIGN(device, &near->result, &result, 1);
    DEVICE_RESIZE(device, &near->deferred, targets.count);
    const PairJob job = {.space = device_search_space(near),
                         .has_mirrors = device->host->mirrors.count > 0 && !pass->skips_images,
                         .image_reach = image_reach(device->host, pass->reach),
                         .result = near->result.items,
                         .targets = targets,
                         .deferred = near->deferred.items};
    launch_pairs(device, pass, &job, targets.count);
    device_get(device, &result, job.result, sizeof result);
    if (result.deferred > 0) {
        work_on_deferred(near, pass, job, result.deferred);
        device_get(device, &result, job.result, sizeof result);
    }
    near->counters->pairs += (int64_t)tally_total(&result.candidates);
    near->counters->pair_lanes += (int64_t)tally_total(&result.candidates);
}

void device_sweep(DeviceNeighborhood *near, const Pass *pass, Selection targets)
{
    prepare(near, pass, targets);
    work_on_targets(near, pass, targets);
}

static WakeRequest request_for(const DeviceNeighborhood *near, Sleeper sleeper)
{
    const Domain *domain = near->device->domain;
    const size_t leaf = sleeper.record / LEAF_SIZE, local = near->tree.leaf_count;
    if (leaf < local)
        return (WakeRequest){sleeper.tick, sleeper.record, domain->exchange.rank};
    return wake_request_at(domain,
                           near->halo.items[leaf - local] * LEAF_SIZE + sleeper.record % LEAF_SIZE,
                           sleeper.tick);
}

void device_find_sleepers(DeviceNeighborhood *near, const Record *record, Selection wakers,
                          int64_t ratio, WakeRequests *requests)
{
    Device *device = near->device;
    SleeperList list = {.ratio = ratio, .floats = record->floats};
    const Pass pass = {.pairs[ISA_DEVICE] = note_sleepers_device,
                       .constants = CONSTANTS(list),
                       .record = record,
                       .reach = REACH_EITHER,
                       .skips_images = true};
    prepare(near, &pass, wakers);
    /* A second round has the room that the first has found it needs. */
    uint64_t count = wakers.count;
    do {
        DEVICE_RESIZE(device, &near->sleepers, count);
        list.items = near->sleepers.items;
        list.room = near->sleepers.capacity;
        list.count = device_result(device, sizeof count);
        work_on_targets(near, &pass, wakers);
        device_get(device, &count, list.count, sizeof count);
    } while (count > list.room);
    Sleeper *sleepers = NEW_ARRAY(Sleeper, count);
    device_get(device, sleepers, list.items, count * sizeof *sleepers);
    for (size_t k = 0; k < count; k++)
        LIST_APPEND(requests, request_for(near, sleepers[k]));
    free(sleepers);
}

void device_wake(DeviceNeighborhood *near, const WakeRequests *requests, IndexList *woken)
{
    Device *device = near->device;
    const size_t count = requests->count, before = woken->count;
    Sleeper *sleepers = NEW_ARRAY(Sleeper, count);
    for (size_t k = 0; k < count; k++)
        sleepers[k] = (Sleeper){requests->items[k].tick, requests->items[k].index};
    DEVICE_ASSIGN(device, &near->sleepers, sleepers, count);
    free(sleepers);
    const Waking waking = {near->sleepers.items,
                           device_result(device, words_for(count) * sizeof(uint32_t))};
    device_run(device, wake_sleepers_device, CONSTANTS(waking), count);
    device_list_bits(device, waking.woken, count, woken);
    for (size_t k = before; k < woken->count; k++)
        woken->items[k] = requests->items[woken->items[k]].index;
}
