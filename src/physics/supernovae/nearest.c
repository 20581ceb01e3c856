#include "physics/supernovae/nearest.h"

#include "base/geometry.h"
#include "engine/fetch.h"
#include "engine/view.h"

typedef LIST_OF(Receiver) ReceiverList;

static int by_burst_and_distance(const void *first, const void *second)
{
    const Receiver *a = first, *b = second;
    if (a->burst != b->burst)
        return a->burst < b->burst ? -1 : 1;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

/* Sets `near` to the local gas within `radius`, with what it takes to sort it. */
static void collect(Simulation *sim, const Bursts *bursts, size_t burst, double radius,
                    ReceiverList *near)
{
    const State *state = &sim->state;
    const Box *box = &state->box;
    const double *center = bursts->items[burst].position;
    uint64_t place[3];
    for (int axis = 0; axis < 3; axis++)
        place[axis] =
            box_encode(box, axis, center[axis] - box->drift[axis] * (state->time - box->start));
    IndexList leaves = {0};
    sim->backend->leaves_near(sim->backend, place, radius / box->scales.length, &leaves);
    fetch_leaves(sim, &leaves, TO_READ);
    near->count = 0;
    for (size_t k = 0; k < leaves.count; k++)
        FOR_EACH_BIT (bit, gas_in_leaf(&state->particles, leaves.items[k])) {
            uint32_t i = leaves.items[k] * LEAF_SIZE + bit;
            Receiver gas = {burst, state->particles.id[i], sim->domain.exchange.rank, i,
                            .is_active = is_active(state, i)};
            double position[3];
            predict_for_user(state, i, position, gas.velocity);
            box_separation(box, center, position, gas.offset);
            gas.distance = vector_length(gas.offset);
            if (gas.distance < radius)
                LIST_APPEND(near, gas);
        }
    LIST_FREE(&leaves);
}

static void keep_nearest(const Simulation *sim, const Metallicity *metals, ReceiverList *near,
                         size_t most, ReceiverList *kept)
{
    if (near->count > 0)
        qsort(near->items, near->count, sizeof(Receiver), by_burst_and_distance);
    for (size_t k = 0; k < MIN(near->count, most); k++) {
        Receiver *gas = &near->items[k];
        simulation_read(sim, QUANTITY_MASS, gas->index, 1, &gas->mass);
        simulation_read(sim, QUANTITY_DENSITY, gas->index, 1, &gas->density);
        simulation_read(sim, QUANTITY_INTERNAL_ENERGY, gas->index, 1, &gas->energy);
        gas->metallicity = metallicity_of(metals, &sim->state, gas->index);
        LIST_APPEND(kept, *gas);
    }
}

/* Each burst's sphere grows until it holds enough gas. Returns this rank's nearest in each. */
static ReceiverList find_local(Simulation *sim, const ReceiverSearch *search, const Bursts *bursts,
                               size_t each)
{
    const Box *box = &sim->state.box;
    const double least_share = 1e-3;
    double radius =
        search->radius > 0 ? search->radius : least_share * box_extent(box) * box->scales.length;
    ReceiverList *near = NEW_ZEROED(ReceiverList, bursts->count), kept = {0};
    int64_t *found = NEW_ARRAY(int64_t, bursts->count);
    IndexList open = {0};
    for (uint32_t burst = 0; burst < bursts->count; burst++)
        LIST_APPEND(&open, burst);
    while (open.count > 0) {
        for (size_t k = 0; k < open.count; k++) {
            collect(sim, bursts, open.items[k], radius, &near[k]);
            found[k] = (int64_t)near[k].count;
        }
        exchange_reduce(&sim->domain.exchange, found, (int)open.count, MPI_INT64_T, MPI_SUM);
        size_t left = 0;
        for (size_t k = 0; k < open.count; k++) {
            if (found[k] < (int64_t)each)
                open.items[left++] = open.items[k];
            else
                keep_nearest(sim, &search->metals, &near[k], each, &kept);
            LIST_FREE(&near[k]);
        }
        open.count = left;
        radius *= M_SQRT2;
    }
    LIST_FREE(&open);
    free(found);
    free(near);
    return kept;
}

Receivers receivers_find(Simulation *sim, ReceiverSearch *search, const Bursts *bursts)
{
    Receivers all = {.each = (size_t)MIN(sim->counts[TYPE_GAS], RECEIVERS_PER_BURST)};
    ReceiverList mine = find_local(sim, search, bursts, all.each);
    size_t count = mine.count;
    all.items = comm_gather(sim->comm, mine.items, sizeof(Receiver), &count);
    LIST_FREE(&mine);
    qsort(all.items, count, sizeof(Receiver), by_burst_and_distance);
    for (size_t k = 0; k < count; k++)
        if (all.count < (all.items[k].burst + 1) * all.each)
            all.items[all.count++] = all.items[k];
    /* Too small a start costs a few rounds, and too large a one may take in a whole galaxy. */
    search->radius = INFINITY;
    for (size_t last = all.each - 1; last < all.count; last += all.each)
        search->radius = fmin(search->radius, all.items[last].distance / 2);
    return all;
}
