/* One round of fetching nodes from their owners. An answer is a node's content, followed by the
 * answers for its children; both sides can tell its length from the node's name. */
#include "backend/gpu/device.h"
#include "physics/gravity/device_tree.h"

/* Two levels at once save rounds, for a few more bytes. */
enum { DEPTH = 2 };

/* Who keeps a shared node may not keep what is in its children. */
static int depth_of_answer(const MassTree *tree, NodeName name)
{
    return mass_tree_keepers(tree, name).is_shared ? 1 : DEPTH;
}

/* The rows of an array on a GPU that answers need, and where each has to go. */
typedef struct {
    IndexList rows;
    LIST_OF(char *) places;
} Gaps;

typedef struct {
    Gaps points, multipoles;
} AnswerGaps;

/* Returns their end. */
static char *leave_gaps(Gaps *gaps, uint32_t first, uint32_t count, size_t size, char *out)
{
    for (uint32_t row = first; row < first + count; row++, out += size) {
        LIST_APPEND(&gaps->rows, row);
        LIST_APPEND(&gaps->places, out);
    }
    return out;
}

/* Frees the gaps. */
static void fill_gaps(Device *device, Gaps *gaps, const void *array, size_t size)
{
    char *rows = memory_allocate(gaps->rows.count, size);
    device_get_rows(device, rows, array, size, &gaps->rows);
    for (size_t k = 0; k < gaps->rows.count; k++)
        memcpy(gaps->places.items[k], rows + k * size, size);
    free(rows);
    LIST_FREE(&gaps->rows);
    LIST_FREE(&gaps->places);
}

static char *pack_content(MassTree *tree, uint32_t index, AnswerGaps *gaps, char *out)
{
    const MassNode *node = &tree->nodes.items[index];
    if (tree->device)
        return node->name.level == 0
                   ? leave_gaps(&gaps->points, node->content, 1, sizeof(MassPoints), out)
                   : leave_gaps(&gaps->multipoles, node->content, node->children, sizeof(Multipole),
                                out);
    if (node->name.level == 0) {
        const PointSupply supply = mass_tree_points(tree);
        return mempcpy(out, points_of_leaf(&supply, node->content), sizeof(MassPoints));
    }
    mass_tree_touch(tree, index);
    return mempcpy(out, &tree->multipoles.items[node->content], node->children * sizeof(Multipole));
}

// NOLINTBEGIN(misc-no-recursion): DEPTH calls deep
static size_t answer_bytes(const MassTree *tree, NodeName name, int depth)
{
    if (name.level == 0)
        return sizeof(MassPoints);
    int children = mass_tree_child_count(tree, name);
    size_t bytes = (size_t)children * sizeof(Multipole);
    for (int k = 0; k < children && depth > 1; k++)
        bytes +=
            answer_bytes(tree, (NodeName){name.index * FAN_OUT + k, name.level - 1}, depth - 1);
    return bytes;
}

static char *pack(MassTree *tree, uint32_t index, int depth, AnswerGaps *gaps, char *out)
{
    const MassNode *node = &tree->nodes.items[index];
    out = pack_content(tree, index, gaps, out);
    for (uint32_t k = 0; k < node->children && depth > 1; k++)
        out = pack(tree, node->content + k, depth - 1, gaps, out);
    return out;
}

static const char *unpack(MassTree *tree, uint32_t index, int depth, const char *in)
{
    if (tree->nodes.items[index].name.level == 0) {
        tree->nodes.items[index].content = (uint32_t)(tree->leaf_nodes.count + tree->points.count);
        LIST_RESERVE(&tree->points, tree->points.count + 1);
        memcpy(&tree->points.items[tree->points.count++], in, sizeof(MassPoints));
        return in + sizeof(MassPoints);
    }
    mass_tree_branch(tree, index);
    MassNode node = tree->nodes.items[index];
    LIST_RESIZE(&tree->multipoles, tree->nodes.count);
    memcpy(&tree->multipoles.items[node.content], in, node.children * sizeof(Multipole));
    in += node.children * sizeof(Multipole);
    bool is_shared = mass_tree_keepers(tree, node.name).is_shared;
    for (uint32_t child = node.content; child < node.content + node.children; child++) {
        if (is_shared)
            tree->nodes.items[child].owner =
                mass_tree_keepers(tree, tree->nodes.items[child].name).contact;
        if (depth > 1)
            in = unpack(tree, child, depth - 1, in);
    }
    return in;
}
// NOLINTEND(misc-no-recursion)

/* The answers to ranges of names, in bytes. */
static MessageRanges answer_ranges(const MassTree *tree, const MessageRanges *questions,
                                   const NodeName *names)
{
    MessageRanges answers = {0};
    for (size_t p = 0; p < questions->count; p++) {
        const MessageRange *range = &questions->items[p];
        size_t bytes = 0;
        for (size_t k = range->first; k < range->first + range->count; k++)
            bytes += answer_bytes(tree, names[k], depth_of_answer(tree, names[k]));
        ranges_append(&answers, range->rank, bytes);
    }
    return answers;
}

/* Collective. Returns the answers to `names`, which are in the order of route->outgoing. */
static char *ask(MassTree *tree, const Route *route, const NodeName *names)
{
    Exchange *exchange = &tree->domain->exchange;
    NodeName *asked = route_send(exchange, route, names, sizeof *names);
    Route back = {.outgoing = answer_ranges(tree, &route->incoming, asked),
                  .incoming = answer_ranges(tree, &route->outgoing, names)};
    char *outgoing = memory_allocate(ranges_total(&back.outgoing), 1), *out = outgoing;
    AnswerGaps gaps = {0};
    for (size_t k = 0; k < ranges_total(&route->incoming); k++)
        out =
            pack(tree, mass_tree_find(tree, asked[k]), depth_of_answer(tree, asked[k]), &gaps, out);
    if (tree->device) {
        fill_gaps(tree->device, &gaps.points, tree->on_device.points.items, sizeof(MassPoints));
        fill_gaps(tree->device, &gaps.multipoles, tree->on_device.multipoles.items,
                  sizeof(Multipole));
    }
    char *answers = route_send(exchange, &back, outgoing, 1);
    free(outgoing);
    free(asked);
    route_free(&back);
    return answers;
}

static IndexList without_repeats(MassTree *tree, const IndexList *wanted)
{
    IndexList distinct = {0};
    for (size_t k = 0; k < wanted->count; k++) {
        MassNode *node = &tree->nodes.items[wanted->items[k]];
        if (!node->marked)
            LIST_APPEND(&distinct, wanted->items[k]);
        node->marked = true;
    }
    for (size_t k = 0; k < distinct.count; k++)
        tree->nodes.items[distinct.items[k]].marked = false;
    return distinct;
}

bool mass_tree_import(MassTree *tree, const IndexList *wanted)
{
    Exchange *exchange = &tree->domain->exchange;
    if (!exchange_any(exchange, wanted->count > 0))
        return false;
    IndexList distinct = without_repeats(tree, wanted);
    size_t count = distinct.count, *slots = NEW_ARRAY(size_t, count);
    int *owners = NEW_ARRAY(int, count);
    for (size_t k = 0; k < count; k++)
        owners[k] = tree->nodes.items[distinct.items[k]].owner;
    Route route = route_plan(exchange, owners, count, slots);
    uint32_t *nodes = NEW_ARRAY(uint32_t, count);
    NodeName *names = NEW_ARRAY(NodeName, count);
    for (size_t k = 0; k < count; k++) {
        nodes[slots[k]] = distinct.items[k];
        names[slots[k]] = tree->nodes.items[distinct.items[k]].name;
    }
    char *answers = ask(tree, &route, names);
    const char *in = answers;
    for (size_t k = 0; k < count; k++) {
        in = unpack(tree, nodes[k], depth_of_answer(tree, names[k]), in);
        if (nodes[k] < tree->resident)
            LIST_APPEND(&tree->grafts, nodes[k]);
    }
    if (tree->device)
        device_mass_tree_follow(tree, &distinct);
    free(answers);
    free(names);
    free(nodes);
    free(owners);
    free(slots);
    route_free(&route);
    LIST_FREE(&distinct);
    return true;
}
