#include "physics/gravity/mass_tree.h"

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

static void lay_out(MassTree *tree, uint32_t index)
{
    const Domain *domain = tree->domain;
    MassNode *node = &tree->nodes.items[index];
    int64_t first = first_leaf_of(node->name);
    int64_t end = first_leaf_of((NodeName){node->name.index + 1, node->name.level});
    const Segment *segment = domain_segment_of(domain, first);
    bool shared = MIN(end, domain_leaf_count(domain)) > segment[1].first_leaf;
    node->owner = shared ? OWNER_SHARED : segment->rank;
    if (!shared && node->owner != domain->exchange.rank)
        return;
    if (node->name.level > 0) {
        mass_tree_branch(tree, index);
        return;
    }
    node->content = (uint32_t)(segment_local_index(segment, first * LEAF_SIZE) / LEAF_SIZE);
    tree->leaf_nodes.items[node->content] = index;
}

void mass_tree_build(MassTree *tree)
{
    mass_tree_free(tree);
    size_t leaves = leaves_for(tree->state->particles.count);
    LIST_RESIZE(&tree->leaf_nodes, leaves);
    NodeName root = {0};
    while (first_leaf_of((NodeName){1, root.level}) < domain_leaf_count(tree->domain))
        root.level++;
    LIST_APPEND(&tree->nodes, (MassNode){0});
    LIST_APPEND(&tree->nodes, (MassNode){.name = root, .content = CONTENT_ABSENT});
    for (uint32_t node = NODE_ROOT; node < tree->nodes.count; node++)
        lay_out(tree, node);

    tree->resident = tree->nodes.count;
    tree->moments = NEW_ARRAY(Moments, tree->resident);
    stamps_allocate(&tree->stamps, tree->resident);
    /* Pages that no import fills cost no memory, and growing later would copy the rest. */
    size_t room = tree->domain->exchange.size > 1 ? 2 : 1;
    LIST_RESERVE(&tree->multipoles, room * tree->resident);
    tree->multipoles.items[NODE_NONE] = (Multipole){.most_softening = 1};
}

void mass_tree_free(MassTree *tree)
{
    LIST_FREE(&tree->nodes);
    LIST_FREE(&tree->multipoles);
    LIST_FREE(&tree->points);
    for (size_t k = 0; k < tree->caches.count; k++)
        free(tree->caches.items[k]);
    LIST_FREE(&tree->caches);
    LIST_FREE(&tree->leaf_nodes);
    LIST_FREE(&tree->grafts);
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

static void measure(MassTree *tree, uint32_t index)
{
    const MassNode *node = &tree->nodes.items[index];
    tree->moments[index] =
        node->name.level == 0
            ? moments_of_leaf(tree->state, &tree->softening, node->content)
            : moments_join(tree->state, &tree->moments[node->content], node->children);
}

/* The new moments of a child of a shared node. */
typedef struct {
    NodeName name;
    Moments moments;
} NodeUpdate;

typedef LIST_OF(NodeUpdate) NodeUpdates;

/* Level by level, as far up as this rank owns the nodes. */
static NodeUpdates measure_own(MassTree *tree, const IndexList *leaves)
{
    NodeUpdates updates = {0};
    size_t count = leaves->count;
    uint32_t *changed = NEW_ARRAY(uint32_t, count);
    for (size_t k = 0; k < count; k++)
        changed[k] = tree->leaf_nodes.items[leaves->items[k]];
    while (count > 0) {
#pragma omp parallel for if (count > WORTH_THREADS)
        for (size_t k = 0; k < count; k++)
            measure(tree, changed[k]);
        size_t parents = 0;
        for (size_t k = 0; k < count && changed[k] != NODE_ROOT; k++) {
            const MassNode *node = &tree->nodes.items[changed[k]];
            if (tree->nodes.items[node->parent].owner == OWNER_SHARED)
                LIST_APPEND(&updates, (NodeUpdate){node->name, tree->moments[changed[k]]});
            else if (parents == 0 || changed[parents - 1] != node->parent)
                changed[parents++] = node->parent;
        }
        count = parents;
    }
    free(changed);
    return updates;
}

/* Collective. Returns those of all ranks, and frees `own`. */
static NodeUpdates publish(Exchange *exchange, NodeUpdates own)
{
    size_t count = own.count;
    NodeUpdate *items = comm_gather(exchange->comm, own.items, sizeof(NodeUpdate), &count);
    LIST_FREE(&own);
    return (NodeUpdates){.items = items, .count = count, .capacity = count};
}

/* Collective. Every rank joins the same children in the same order. */
static void measure_shared(MassTree *tree, NodeUpdates own)
{
    MassNode *nodes = tree->nodes.items;
    NodeUpdates all = publish(&tree->domain->exchange, own);
    IndexList changed = {0};
    for (size_t k = 0; k < all.count; k++) {
        uint32_t node = mass_tree_find(tree, all.items[k].name);
        tree->moments[node] = all.items[k].moments;
        for (node = nodes[node].parent; node != NODE_NONE && !nodes[node].marked;
             node = nodes[node].parent) {
            nodes[node].marked = true;
            LIST_APPEND(&changed, node);
        }
    }
    /* Children come after their parents. */
    indices_sort_unique(&changed);
    for (size_t k = changed.count; k-- > 0;) {
        measure(tree, changed.items[k]);
        nodes[changed.items[k]].marked = false;
    }
    LIST_FREE(&changed);
    LIST_FREE(&all);
}

void mass_tree_update(MassTree *tree, const IndexList *leaves)
{
    for (size_t k = 0; k < tree->grafts.count; k++)
        tree->nodes.items[tree->grafts.items[k]].content = CONTENT_ABSENT;
    tree->grafts.count = 0;
    tree->nodes.count = tree->multipoles.count = tree->resident;
    tree->points.count = 0;
    while (tree->caches.count < (size_t)omp_get_max_threads())
        LIST_APPEND(&tree->caches, point_cache_create());
    stamps_expire_all(&tree->stamps);

    NodeUpdates updates = measure_own(tree, leaves);
    if (tree->nodes.items[NODE_ROOT].owner == OWNER_SHARED)
        measure_shared(tree, updates);
}

static void predict_content(MassTree *tree, const MassNode *node)
{
    if (node->owner != OWNER_SHARED && node->owner != tree->domain->exchange.rank)
        return;
    for (uint32_t child = node->content; child < node->content + node->children; child++)
        tree->multipoles.items[child] = multipole_now(tree->state, &tree->moments[child]);
}

void mass_tree_refresh(MassTree *tree, uint32_t node)
{
    if (!stamps_claim(&tree->stamps, node))
        return;
    predict_content(tree, &tree->nodes.items[node]);
    stamps_publish(&tree->stamps, node);
}
