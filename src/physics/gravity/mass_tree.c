#include "physics/gravity/mass_tree.h"

#include "physics/gravity/device_tree.h"

enum { BITS_PER_LEVEL = 2, WORTH_THREADS = 32 };
_Static_assert(FAN_OUT == 1 << BITS_PER_LEVEL, "a level is a digit of a leaf's number");

static int64_t first_leaf_of(NodeName name)
{
    return name.index << (BITS_PER_LEVEL * name.level);
}

int mass_tree_child_count(const MassTree *tree, NodeName name)
{
    int64_t last = (domain_leaf_count(tree->domain) - 1) >> (BITS_PER_LEVEL * (name.level - 1));
    return (int)MIN(last + 1 - name.index * FAN_OUT, FAN_OUT);
}

void mass_tree_branch(MassTree *tree, uint32_t node)
{
    MassNode *parent = &tree->nodes.items[node];
    parent->content = (uint32_t)tree->nodes.count;
    parent->children = (uint8_t)mass_tree_child_count(tree, parent->name);
    MassNode child = {.name = {parent->name.index * FAN_OUT, parent->name.level - 1},
                      .owner = parent->owner,
                      .parent = node,
                      .content = CONTENT_ABSENT};
    for (int left = parent->children; left > 0; left--, child.name.index++)
        LIST_APPEND(&tree->nodes, child);
}

static int64_t end_leaf_of(const MassTree *tree, NodeName name)
{
    name.index++;
    return MIN(first_leaf_of(name), domain_leaf_count(tree->domain));
}

Keepers mass_tree_keepers(const MassTree *tree, NodeName name)
{
    const Segment *first = domain_segment_of(tree->domain, first_leaf_of(name));
    int64_t end = end_leaf_of(tree, name);
    if (end <= first[1].first_leaf)
        return (Keepers){false, first->rank};
    const Segment *last = domain_segment_of(tree->domain, end - 1);
    return (Keepers){true, domain_contact(tree->domain, first, last)};
}

static bool holds_own_leaves(const MassTree *tree, NodeName name)
{
    const Domain *domain = tree->domain;
    int64_t first = first_leaf_of(name) * LEAF_SIZE, end = end_leaf_of(tree, name) * LEAF_SIZE;
    for (const Span *span = domain->spans.items; span < domain->spans.items + domain->spans.count;
         span++)
        if (span->first < end && first < span->first + span->count)
            return true;
    return false;
}

static void lay_out(MassTree *tree, uint32_t index)
{
    const Domain *domain = tree->domain;
    MassNode *node = &tree->nodes.items[index];
    if (node->owner == OWNER_SHARED) {
        Keepers keepers = mass_tree_keepers(tree, node->name);
        /* Even a rank without particles needs the mass of all. */
        if (!keepers.is_shared || (index != NODE_ROOT && !holds_own_leaves(tree, node->name)))
            node->owner = keepers.contact;
    }
    if (mass_node_is_foreign(tree, node))
        return;
    if (node->name.level > 0) {
        mass_tree_branch(tree, index);
        return;
    }
    int64_t first = first_leaf_of(node->name);
    const Segment *segment = domain_segment_of(domain, first);
    node->content = (uint32_t)(segment_local_index(segment, first * LEAF_SIZE) / LEAF_SIZE);
    tree->leaf_nodes.items[node->content] = index;
}

void mass_tree_build(MassTree *tree)
{
    mass_tree_free(tree);
    size_t leaves = leaves_for(tree->state->particles.count);
    LIST_RESIZE(&tree->leaf_nodes, leaves);
    /* Growing by steps would leave holes in the heap. */
    LIST_RESERVE(&tree->nodes, leaves * FAN_OUT / (FAN_OUT - 1));
    NodeName root = {0};
    while (first_leaf_of((NodeName){1, root.level}) < domain_leaf_count(tree->domain))
        root.level++;
    LIST_APPEND(&tree->nodes, (MassNode){0});
    LIST_APPEND(&tree->nodes,
                (MassNode){.name = root, .owner = OWNER_SHARED, .content = CONTENT_ABSENT});
    for (uint32_t node = NODE_ROOT; node < tree->nodes.count; node++)
        lay_out(tree, node);

    tree->resident = tree->nodes.count;
    tree->moments = NEW_ARRAY(Moments, tree->resident);
    stamps_allocate(&tree->stamps, tree->resident);
    /* Pages that no import fills cost no memory, and growing later would copy the rest. */
    size_t room = tree->domain->exchange.size > 1 ? 2 : 1;
    LIST_RESERVE(&tree->multipoles, room * tree->resident);
    tree->multipoles.items[NODE_NONE] = (Multipole){.most_softening = 1};
    if (tree->nodes.items[NODE_ROOT].owner == OWNER_SHARED)
        mass_tree_subscribe(tree);
    if (tree->device)
        device_mass_tree_build(tree);
}

void mass_tree_free(MassTree *tree)
{
    if (tree->device)
        device_mass_tree_free(tree);
    LIST_FREE(&tree->nodes);
    LIST_FREE(&tree->multipoles);
    LIST_FREE(&tree->points);
    for (size_t k = 0; k < tree->caches.count; k++)
        free(tree->caches.items[k]);
    LIST_FREE(&tree->caches);
    LIST_FREE(&tree->leaf_nodes);
    LIST_FREE(&tree->grafts);
    for (size_t level = 0; level < tree->subscriptions.count; level++) {
        route_free(&tree->subscriptions.items[level].route);
        LIST_FREE(&tree->subscriptions.items[level].served);
    }
    LIST_FREE(&tree->subscriptions);
    free(tree->moments);
    stamps_free(&tree->stamps);
    tree->moments = NULL;
}

uint32_t mass_tree_find(const MassTree *tree, NodeName name)
{
    uint32_t node = NODE_ROOT;
    for (int above = tree->nodes.items[node].name.level - name.level; above-- > 0;)
        node = tree->nodes.items[node].content +
               (uint32_t)(name.index >> (BITS_PER_LEVEL * above)) % FAN_OUT;
    return node;
}

static void measure(MassTree *tree, const IndexList *nodes)
{
    if (tree->device) {
        device_mass_tree_measure(tree, nodes);
        return;
    }
#pragma omp parallel for if (nodes->count > WORTH_THREADS)
    for (size_t k = 0; k < nodes->count; k++)
        mass_node_measure(tree->state, &tree->softening, tree->nodes.items, nodes->items[k],
                          tree->moments);
}

/* Replaces ascending nodes by their parents. */
static void go_up(const MassTree *tree, IndexList *nodes)
{
    size_t parents = 0;
    for (size_t k = 0; k < nodes->count; k++) {
        uint32_t parent = tree->nodes.items[nodes->items[k]].parent;
        if (parents == 0 || nodes->items[parents - 1] != parent)
            nodes->items[parents++] = parent;
    }
    nodes->count = parents;
}

/* Collective. All who keep a shared node join the same children in the same order. */
static void measure_upward(MassTree *tree, const IndexList *leaves)
{
    IndexList changed = {0};
    LIST_RESIZE(&changed, leaves->count);
    for (size_t k = 0; k < leaves->count; k++)
        changed.items[k] = tree->leaf_nodes.items[leaves->items[k]];
    for (int level = 0; level <= tree->nodes.items[NODE_ROOT].name.level; level++) {
        size_t count = changed.count;
        measure(tree, &changed);
        if ((size_t)level < tree->subscriptions.count)
            mass_tree_share(tree, level, &changed);
        bool has_grown = changed.count > count;
        go_up(tree, &changed);
        if (has_grown)
            indices_sort_unique(&changed);
    }
    LIST_FREE(&changed);
}

static PointCache *point_cache_create(void)
{
    PointCache *cache = NEW_ARRAY(PointCache, 1);
    memset(cache->tags, 0, sizeof cache->tags);
    return cache;
}

void mass_tree_update(MassTree *tree, const IndexList *leaves)
{
    for (size_t k = 0; k < tree->grafts.count; k++)
        tree->nodes.items[tree->grafts.items[k]].content = CONTENT_ABSENT;
    tree->nodes.count = tree->multipoles.count = tree->resident;
    tree->points.count = 0;
    if (tree->device)
        device_mass_tree_follow(tree, &tree->grafts);
    tree->grafts.count = 0;
    while (tree->caches.count < (size_t)omp_get_max_threads())
        LIST_APPEND(&tree->caches, point_cache_create());
    stamps_expire_all(&tree->stamps);
    measure_upward(tree, leaves);
    if (tree->device) {
        device_mass_tree_get_moments(tree, &(IndexList){&(uint32_t){NODE_ROOT}, 1, 1});
        device_mass_tree_predict(tree);
    }
}

static void predict_content(MassTree *tree, const MassNode *node)
{
    if (mass_node_is_foreign(tree, node))
        return;
    multipoles_now(tree->state, &tree->moments[node->content], node->children,
                   &tree->multipoles.items[node->content]);
}

void mass_tree_refresh(MassTree *tree, uint32_t node)
{
    if (!stamps_claim(&tree->stamps, node))
        return;
    predict_content(tree, &tree->nodes.items[node]);
    stamps_publish(&tree->stamps, node);
}
