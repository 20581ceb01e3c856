/* Keeps the shared nodes current. On each level, a rank gets the siblings of the nodes above its
 * own leaves, each from one rank that keeps it, as in the butterfly of an all-reduce. So it
 * receives in proportion to the depth of the tree, and not to the number of ranks. */
#include "physics/gravity/device_tree.h"

typedef struct {
    int64_t index; /* on its level */
    Moments moments;
} NodeUpdate;

/* Collective. */
static Subscriptions subscribe_to(MassTree *tree, int level, const IndexList *foreign)
{
    LIST_OF(int) ranks = {0};
    LIST_OF(int64_t) indices = {0};
    for (size_t k = 0; k < foreign->count; k++) {
        const MassNode *node = &tree->nodes.items[foreign->items[k]];
        if (node->name.level != level)
            continue;
        LIST_APPEND(&ranks, node->owner);
        LIST_APPEND(&indices, node->name.index);
    }
    Subscriptions made = {0};
    int64_t *asked = exchange_deliver(&tree->domain->exchange, ranks.items, indices.items,
                                      ranks.count, sizeof *asked, &made.route);
    for (size_t k = 0; k < ranges_total(&made.route.incoming); k++)
        LIST_APPEND(&made.served, mass_tree_find(tree, (NodeName){asked[k], level}));
    free(asked);
    LIST_FREE(&ranks);
    LIST_FREE(&indices);
    return made;
}

void mass_tree_subscribe(MassTree *tree)
{
    IndexList foreign = {0};
    for (uint32_t node = NODE_ROOT; node < tree->resident; node++)
        if (mass_node_is_foreign(tree, &tree->nodes.items[node]))
            LIST_APPEND(&foreign, node);
    for (int level = 0; level < tree->nodes.items[NODE_ROOT].name.level; level++)
        LIST_APPEND(&tree->subscriptions, subscribe_to(tree, level, &foreign));
    LIST_FREE(&foreign);
}

static void mark(MassTree *tree, const IndexList *nodes, bool marked)
{
    for (size_t k = 0; k < nodes->count; k++)
        tree->nodes.items[nodes->items[k]].marked = marked;
}

void mass_tree_share(MassTree *tree, int level, IndexList *changed)
{
    const Subscriptions *subscriptions = &tree->subscriptions.items[level];
    const MessageRanges *askers = &subscriptions->route.incoming;
    LIST_OF(NodeUpdate) updates = {0};
    size_t *counts = NEW_ZEROED(size_t, askers->count);
    if (tree->device)
        device_mass_tree_get_moments(tree, &subscriptions->served);
    mark(tree, changed, true);
    for (size_t a = 0; a < askers->count; a++)
        for (size_t k = 0; k < askers->items[a].count; k++) {
            uint32_t index = subscriptions->served.items[askers->items[a].first + k];
            const MassNode *node = &tree->nodes.items[index];
            if (!node->marked)
                continue;
            LIST_APPEND(&updates, (NodeUpdate){node->name.index, tree->moments[index]});
            counts[a]++;
        }
    mark(tree, changed, false);

    Exchange *exchange = &tree->domain->exchange;
    Route back = route_of_answers(exchange, &subscriptions->route, counts);
    NodeUpdate *news = route_send(exchange, &back, updates.items, sizeof *news);
    const size_t count = ranges_total(&back.incoming);
    for (size_t k = 0; k < count; k++) {
        uint32_t node = mass_tree_find(tree, (NodeName){news[k].index, level});
        tree->moments[node] = news[k].moments;
        LIST_APPEND(changed, node);
    }
    if (tree->device && count > 0)
        device_mass_tree_put_moments(
            tree, &(IndexList){changed->items + changed->count - count, count, count});
    free(news);
    route_free(&back);
    free(counts);
    LIST_FREE(&updates);
}
