/* The device finds the probes, answers them and packs the leaves. The host carries the messages:
 * one with the leaves, and one with their records. */
#include "backend/gpu/neighborhood.h"

/* Collective. */
static void refresh_borders(DeviceNeighborhood *near)
{
    Domain *domain = near->device->domain;
    LeafRange *ranges = NEW_ARRAY(LeafRange, domain->spans.count);
    for (size_t s = 0; s < domain->spans.count; s++) {
        const Span leaves = domain_local_leaves(domain, s);
        ranges[s] = (LeafRange){(uint32_t)leaves.first, (uint32_t)leaves.count};
    }
    Bounds *own = device_tree_bounds(near->device, &near->tree, ranges, domain->spans.count);
    if (borders_refresh(&near->borders, domain, own))
        device_tree_assign(near->device, &near->territory_tree, &near->borders.tree);
    free(own);
    free(ranges);
}

static Requests find_requests(DeviceNeighborhood *near, Selection targets)
{
    Device *device = near->device;
    DEVICE_RESIZE(device, &near->probes, MIN(targets.count, near->tree.leaf_count));
    const Scouting scouting = {device_search_space(near), targets, near->territory_tree,
                               near->probes.items, device_result(device, sizeof(uint32_t))};
    device_run(device, probe_borders_device, CONSTANTS(scouting), targets.count);
    uint32_t count = 0;
    device_get(device, &count, scouting.probe_count, sizeof count);
    Probe *probes = NEW_ARRAY(Probe, count);
    device_get(device, probes, scouting.probes, count * sizeof *probes);
    Requests requests = {0};
    IndexList reached = {0};
    for (const Probe *probe = probes; probe < probes + count; probe++)
        borders_request(&near->borders, device->domain, near->search, &near->rule, probe, &reached,
                        &requests);
    LIST_FREE(&reached);
    free(probes);
    return requests;
}

/* Collective. Returns the route of the halos, and lists the local leaves that go out by it. */
static Route agree(DeviceNeighborhood *near, Requests requests, IndexList *exports)
{
    Exchange *exchange = &near->device->domain->exchange;
    Route asking;
    Probe *probes = requests_deliver(&requests, exchange, &asking);
    IndexList *answers = NEW_ZEROED(IndexList, asking.incoming.count);
    device_tree_reach(near->device, &near->tree, &near->rule, probes, &asking.incoming, answers);
    free(probes);
    return answers_route(exchange, &asking, answers, exports);
}

static void pack_exports(DeviceNeighborhood *near, const IndexList *exports)
{
    Device *device = near->device;
    DEVICE_ASSIGN(device, &device->indices, exports->items, exports->count);
    const LeafMarks marks = {near->status.items, {device->indices.items, 0, exports->count}};
    device_run(device, want_leaves_device, CONSTANTS(marks), exports->count);
    device_records_pack(near, false);
}

/* In a new block. */
static HaloLeaf *describe_exports(DeviceNeighborhood *near, const IndexList *exports)
{
    LeafRange *ranges = NEW_ARRAY(LeafRange, exports->count);
    for (size_t k = 0; k < exports->count; k++)
        ranges[k] = (LeafRange){exports->items[k], 1};
    Bounds *bounds = device_tree_bounds(near->device, &near->tree, ranges, exports->count);
    Leaf *leaves = NEW_ARRAY(Leaf, exports->count);
    device_get_rows(near->device, leaves, near->leaves.items, sizeof(Leaf), exports);
    HaloLeaf *described = NEW_ZEROED(HaloLeaf, exports->count);
    for (size_t k = 0; k < exports->count; k++) {
        int64_t place =
            domain_place_of(near->device->domain, (size_t)exports->items[k] * LEAF_SIZE);
        described[k] = (HaloLeaf){place / LEAF_SIZE, bounds[k], leaves[k]};
    }
    free(leaves);
    free(bounds);
    free(ranges);
    return described;
}

static uint32_t local_leaves_before(const Domain *domain, int64_t global_leaf)
{
    size_t count = 0;
    for (size_t s = 0; s < domain->spans.count; s++)
        if (domain->spans.items[s].first < global_leaf * LEAF_SIZE)
            count += leaves_for((size_t)domain->spans.items[s].count);
    return (uint32_t)count;
}

/* Puts the leaves after the local ones, in global order. Returns the number that each has got. */
static IndexList take_leaves(DeviceNeighborhood *near, const HaloLeaf *arrived, size_t count)
{
    Device *device = near->device;
    const size_t first = near->tree.leaf_count;
    const HaloLeaf **ordered = NEW_ARRAY(const HaloLeaf *, count);
    for (size_t k = 0; k < count; k++)
        ordered[k] = &arrived[k];
    Tree tree = {0};
    halo_arrange(ordered, count, near->rule.now, &tree);
    device_tree_assign(device, &near->halo_tree, &tree);
    tree_free(&tree);

    IndexList numbers = {0};
    LIST_RESIZE(&numbers, count);
    LIST_RESIZE(&near->halo, count);
    uint32_t *before = NEW_ARRAY(uint32_t, count);
    Leaf *leaves = NEW_ARRAY(Leaf, count);
    for (size_t k = 0; k < count; k++) {
        numbers.items[ordered[k] - arrived] = (uint32_t)(first + k);
        near->halo.items[k] = ordered[k]->global_leaf;
        before[k] = local_leaves_before(device->domain, ordered[k]->global_leaf);
        leaves[k] = ordered[k]->leaf;
    }
    DEVICE_ASSIGN(device, &near->leaves_before, before, count);
    DEVICE_GROW(device, &near->leaves, first + count, first);
    device_put(device, near->leaves.items + first, leaves, count * sizeof *leaves);
    free(leaves);
    free(before);
    free((void *)ordered);
    return numbers;
}

void device_halo_exchange(DeviceNeighborhood *near, Selection targets)
{
    Device *device = near->device;
    Exchange *exchange = &device->domain->exchange;
    refresh_borders(near);
    IndexList exports = {0};
    Route route = agree(near, find_requests(near, targets), &exports);
    pack_exports(near, &exports);
    const size_t count = ranges_total(&route.incoming), first = near->tree.leaf_count;

    HaloLeaf *described = describe_exports(near, &exports);
    HaloLeaf *arrived = route_send(exchange, &route, described, sizeof *described);
    IndexList numbers = take_leaves(near, arrived, count);
    free(arrived);
    free(described);

    const size_t leaf_bytes = LEAF_SIZE * near->record->floats * sizeof(float);
    void *outgoing = memory_allocate(exports.count, leaf_bytes);
    device_get_rows(device, outgoing, near->records.items, leaf_bytes, &exports);
    void *incoming = route_send(exchange, &route, outgoing, leaf_bytes);
    device_records_reserve(near, (first + count) * LEAF_SIZE, first * LEAF_SIZE);
    device_put_rows(device, near->records.items, incoming, leaf_bytes, &numbers);
    near->counters->halo_particles += (int64_t)(count * LEAF_SIZE);
    free(incoming);
    free(outgoing);
    LIST_FREE(&numbers);
    LIST_FREE(&exports);
    route_free(&route);
}
