#include "backend/gpu/sort.h"

#include "backend/gpu/moves.h"
#include "backend/gpu/sort_kernels.h"
#include "domain/sort.h"

/* Returns them in a new block on the device, and sets the number of the removed particles. */
static OrderKey *sorted_keys(Device *device, uint64_t turn, uint32_t *removed)
{
    const size_t count = device->particles.count, bytes = count * sizeof(OrderKey);
    Merge merge = {device_allocate(device, bytes), device_allocate(device, bytes), count,
                   KEYS_OF_THREAD, NULL};
    const KeyMaking making = {order_rule(&device->host->box, turn), merge.keys,
                              device_result(device, sizeof *removed)};
    device_run(device, make_keys_device, CONSTANTS(making), count);
    device_get(device, removed, making.removed, sizeof *removed);
    const size_t threads = (count + KEYS_OF_THREAD - 1) / KEYS_OF_THREAD;
    device_run(device, sort_few_keys_device, CONSTANTS(merge), threads);
    for (; merge.run < count; merge.run *= 2) {
        device_run(device, merge_keys_device, CONSTANTS(merge), threads);
        OrderKey *spare = merge.keys;
        merge.keys = merge.merged;
        merge.merged = spare;
    }
    device_discard(device, merge.merged);
    return merge.keys;
}

/* How the columns change. All addresses are on the device. */
typedef struct {
    size_t count;      /* afterward */
    uint32_t *sources; /* of each particle: its index so far, or else its place after those */
    Route route;       /* of those that change their rank */
    uint32_t *leaving; /* their indices; NULL on a single rank */
} Reordering;

static Reordering reorder_alone(Device *device, OrderKey *keys, size_t count)
{
    const Merge merge = {.keys = keys,
                         .sources = device_allocate(device, count * sizeof(uint32_t))};
    device_run(device, note_sources_device, CONSTANTS(merge), count);
    return (Reordering){.count = domain_resize(device->domain, (int64_t)count),
                        .sources = merge.sources};
}

/* Collective. */
static Reordering reorder_among_ranks(Device *device, const OrderKey *sorted, size_t left)
{
    Domain *domain = device->domain;
    const size_t before = device->particles.count;
    OrderKey *keys = NEW_ARRAY(OrderKey, before);
    device_get(device, keys, sorted, before * sizeof *keys);
    int64_t *places = sort_places(domain, keys, before);
    const size_t count = domain_resize(domain, comm_sum(domain->exchange.comm, (int64_t)left));
    Migration plan = migration_plan(domain, places, before);
    free(places);

    uint32_t *sources = NEW_ARRAY(uint32_t, count);
    for (size_t k = 0; k < plan.stay_to.count; k++)
        sources[plan.stay_to.items[k]] = plan.stay_from.items[k];
    for (size_t k = 0; k < ranges_total(&plan.route.incoming); k++)
        sources[plan.arrive_to[k]] = (uint32_t)(before + k);
    const size_t leaving = ranges_total(&plan.route.outgoing);
    const Reordering order = {
        count, device_duplicate(device, sources, count * sizeof *sources), plan.route,
        device_duplicate(device, plan.leave_from, leaving * sizeof(uint32_t))};
    plan.route = (Route){0};
    migration_free(&plan);
    free(sources);
    return order;
}

/* Among the ranks of the route. Leaves the items that arrive in `transit`. */
static void exchange_items(Device *device, const Reordering *order, const void *old, size_t size)
{
    const size_t leaving = ranges_total(&order->route.outgoing);
    DEVICE_RESIZE(device, &device->transit, leaving * size);
    const ItemMove move = {device->transit.items, old, NULL, SIZE_MAX, size, order->leaving};
    device_run(device, move_items_device, CONSTANTS(move), leaving);
    void *outgoing = memory_allocate(leaving, size);
    device_get(device, outgoing, move.fresh, leaving * size);
    void *incoming = route_send(&device->domain->exchange, &order->route, outgoing, size);
    DEVICE_ASSIGN(device, &device->transit, incoming, ranges_total(&order->route.incoming) * size);
    free(incoming);
    free(outgoing);
}

/* One column at a time. The block that it leaves serves the next of its width. */
static void reorder_columns(Device *device, const Reordering *order)
{
    const size_t padded = leaves_for(order->count) * LEAF_SIZE, room = MAX(padded, device->room);
    void *spare[sizeof(double) + 1] = {0};
    FOR_EACH_COLUMN (column, device->domain->columns) {
        const size_t size = column_item_size(column), moved = column->is_scratch ? 0 : order->count;
        void **data = column_address(&device->particles, column), *old = *data;
        *data = spare[size] ? spare[size] : device_allocate(device, room * size);
        if (order->leaving && !column->is_scratch)
            exchange_items(device, order, old, size);
        const ItemMove move = {*data, old,           device->transit.items, device->particles.count,
                               size,  order->sources};
        device_run(device, move_items_device, CONSTANTS(move), moved);
        device_fill(device, (char *)*data + moved * size, column_filling(column),
                    (padded - moved) * size);
        if (room == device->room)
            spare[size] = old;
        else
            device_discard(device, old);
    }
    for (size_t size = 0; size < COUNT_OF(spare); size++)
        device_discard(device, spare[size]);
    device->room = room;
}

void device_sort(Device *device, uint64_t turn)
{
    uint32_t removed = 0;
    OrderKey *keys = sorted_keys(device, turn, &removed);
    const size_t left = device->particles.count - removed;
    Reordering order = device->domain->exchange.size == 1 ? reorder_alone(device, keys, left)
                                                          : reorder_among_ranks(device, keys, left);
    device_discard(device, keys);
    reorder_columns(device, &order);
    device_recount_particles(device, order.count);
    device_discard(device, order.sources);
    device_discard(device, order.leaving);
    route_free(&order.route);
}
