#include "backend/borders.h"

/* A territory is wider than its gas by this share of its size, so that it seldom changes. */
static const float territory_room = 1.0F / 16;

typedef struct {
    const Territory *all;
    size_t own;
} Survey;

static Summary measure_territory(const void *context, size_t index)
{
    const Survey *survey = context;
    return index < survey->own ? summary_empty() : summary_at_rest(&survey->all[index].bounds);
}

static bool territories_hold(const Territories *territories, const Bounds *own, size_t count)
{
    for (size_t s = 0; s < count; s++)
        if (territories->count == 0 || !bounds_contain(&territories->items[s].bounds, &own[s]))
            return false;
    return true;
}

static Territory territory_of_span(const Domain *domain, size_t span, Bounds bounds)
{
    const Segment *segment = domain_segment_of(domain, domain->spans.items[span].first / LEAF_SIZE);
    uint32_t index = (uint32_t)(segment - domain->segments.items);
    for (int axis = 0; axis < 3 && bounds.half[0] >= 0; axis++) {
        float room = padded_half(territory_room * bounds.reach[axis]);
        bounds.half[axis] += room;
        bounds.reach[axis] += room;
    }
    return (Territory){bounds, index, index + 1};
}

bool borders_refresh(Borders *borders, Domain *domain, const Bounds *own)
{
    Territories *territories = &borders->territories;
    const size_t count = domain->spans.count;
    if (!exchange_any(&domain->exchange, !territories_hold(territories, own, count)))
        return false;
    LIST_RESIZE(territories, count);
    for (size_t s = 0; s < count; s++)
        territories->items[s] = territory_of_span(domain, s, own[s]);
    territories_complete(domain, territories);
    tree_build(&borders->tree, territories->count, 0, measure_territory,
               &(Survey){territories->items, count});
    return true;
}

void borders_free(Borders *borders)
{
    LIST_FREE(&borders->territories);
    tree_free(&borders->tree);
}

/* The probe's requests so far start at `first`. */
static void request_once(Requests *requests, size_t first, const Probe *probe, int rank)
{
    for (size_t asked = first; asked < requests->ranks.count; asked++)
        if (requests->ranks.items[asked] == rank)
            return;
    LIST_APPEND(&requests->ranks, rank);
    LIST_APPEND(&requests->probes, *probe);
}

void borders_request(const Borders *borders, const Domain *domain, const Search *search,
                     const SearchRule *rule, const Probe *probe, IndexList *reached,
                     Requests *requests)
{
    reached->count = 0;
    search->walk(&borders->tree, probe, rule, reached);
    size_t first = requests->ranks.count;
    for (size_t k = 0; k < reached->count; k++) {
        /* It has several segments only if the probe reaches beyond this rank's own territory. */
        const Territory *territory = &borders->territories.items[reached->items[k]];
        for (uint32_t s = territory->first; s < territory->end; s++)
            request_once(requests, first, probe, domain->segments.items[s].rank);
    }
}

static void requests_free(Requests *requests)
{
    LIST_FREE(&requests->probes);
    LIST_FREE(&requests->ranks);
}

void requests_take(Requests *requests, Requests *more)
{
    for (size_t k = 0; k < more->ranks.count; k++) {
        LIST_APPEND(&requests->ranks, more->ranks.items[k]);
        LIST_APPEND(&requests->probes, more->probes.items[k]);
    }
    requests_free(more);
}

Probe *requests_deliver(Requests *requests, Exchange *exchange, Route *route)
{
    Probe *probes = exchange_deliver(exchange, requests->ranks.items, requests->probes.items,
                                     requests->ranks.count, sizeof *probes, route);
    requests_free(requests);
    return probes;
}

Route answers_route(Exchange *exchange, Route *asking, IndexList *answers, IndexList *exports)
{
    size_t *counts = NEW_ARRAY(size_t, asking->incoming.count);
    exports->count = 0;
    for (size_t a = 0; a < asking->incoming.count; a++) {
        counts[a] = answers[a].count;
        for (size_t k = 0; k < answers[a].count; k++)
            LIST_APPEND(exports, answers[a].items[k]);
        LIST_FREE(&answers[a]);
    }
    Route route = route_of_answers(exchange, asking, counts);
    route_free(asking);
    free(answers);
    free(counts);
    return route;
}

static int compare_leaves(const void *a, const void *b)
{
    int64_t first = (*(const HaloLeaf *const *)a)->global_leaf;
    int64_t second = (*(const HaloLeaf *const *)b)->global_leaf;
    return (first > second) - (first < second);
}

static Summary measure_halo_leaf(const void *context, size_t index)
{
    return summary_at_rest(&((const HaloLeaf *const *)context)[index]->bounds);
}

void halo_arrange(const HaloLeaf **leaves, size_t count, int64_t now, Tree *tree)
{
    qsort((void *)leaves, count, sizeof(HaloLeaf *), compare_leaves);
    tree_build(tree, count, now, measure_halo_leaf, (const void *)leaves);
}
