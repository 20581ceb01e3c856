#include "analysis/borders.h"

/* The nodes of a tree's first six levels. Those that a small tree lacks repeat their parents. */
enum { TOP_NODES = 64 };

Borders borders_share(Exchange *exchange, const KdTree *tree)
{
    Bounds own[TOP_NODES] = {0};
    for (size_t node = KD_ROOT; node < TOP_NODES; node++)
        own[node] = node < 2 * tree->first_leaf ? tree->nodes[node].bounds : own[node / 2];
    size_t count = 1;
    return (Borders){exchange, tree, comm_gather(exchange->comm, own, sizeof own, &count)};
}

int borders_host(const Borders *borders, int turn)
{
    return (borders->exchange->rank + turn) % borders->exchange->size;
}

static bool touches(const double period[3], const Bounds *top, size_t node, const Bounds *bounds,
                    double squared_reach)
{
    return squared_gap(period, &top[node], bounds) <= squared_reach &&
           (2 * node >= TOP_NODES || touches(period, top, 2 * node, bounds, squared_reach) ||
            touches(period, top, 2 * node + 1, bounds, squared_reach));
}

bool borders_touch(const Borders *borders, int rank, const Bounds *bounds, double squared_reach)
{
    return touches(borders->tree->period, borders->tops + (size_t)rank * TOP_NODES, KD_ROOT, bounds,
                   squared_reach);
}

Probes borders_send(const Borders *borders, int turn, const Probes *probes, Route *route)
{
    Exchange *exchange = borders->exchange;
    Route back = {0};
    ranges_append(&back.incoming, borders_host(borders, turn), 1);
    ranges_append(&back.outgoing, borders_host(borders, exchange->size - turn), 1);
    *route = route_of_answers(exchange, &back, &probes->count);
    route_free(&back);
    size_t count = ranges_total(&route->incoming);
    return (Probes){route_send(exchange, route, probes->items, sizeof(Probe)), count, count};
}
