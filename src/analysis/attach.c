#include "analysis/attach.h"

typedef struct {
    const KdTree *tree;
    const int64_t *labels;
    int64_t *least_labels; /* by node; they spare a search through points that coincide */
} Search;

static int64_t *least_labels(const KdTree *tree, const int64_t *labels)
{
    int64_t *least = NEW_ARRAY(int64_t, 2 * tree->first_leaf);
    for (size_t leaf = tree->first_leaf; leaf < 2 * tree->first_leaf; leaf++) {
        least[leaf] = NO_LABEL;
        FOR_EACH_POINT (point, tree, leaf)
            least[leaf] = MIN(least[leaf], labels[point->member]);
    }
    for (size_t node = tree->first_leaf - 1; node >= KD_ROOT; node--)
        least[node] = MIN(least[2 * node], least[2 * node + 1]);
    return least;
}

/* A probe holds the best that has been found so far. */
static bool is_better(const Probe *probe, double squared, int64_t label)
{
    return squared < probe->squared_reach ||
           (squared == probe->squared_reach && label < probe->label);
}

static void search_node(const Search *search, size_t node, double squared_gap, Probe *probe)
{
    const KdTree *tree = search->tree;
    if (!is_better(probe, squared_gap, search->least_labels[node]))
        return;
    if (!kd_is_leaf(tree, node)) {
        const double gaps[2] = {kd_squared_gap(tree, 2 * node, probe->position),
                                kd_squared_gap(tree, 2 * node + 1, probe->position)};
        size_t nearer = gaps[1] < gaps[0];
        search_node(search, 2 * node + nearer, gaps[nearer], probe);
        search_node(search, 2 * node + !nearer, gaps[!nearer], probe);
        return;
    }
    FOR_EACH_POINT (point, tree, node) {
        double squared = squared_distance(tree->period, probe->position, point->position);
        if (is_better(probe, squared, search->labels[point->member])) {
            probe->squared_reach = squared;
            probe->label = search->labels[point->member];
        }
    }
}

static void search_all(const Search *search, const Probes *probes)
{
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t k = 0; k < probes->count; k++)
        search_node(search, KD_ROOT, 0, &probes->items[k]);
}

/* Consecutive probes lie together, so most are ruled out in blocks, without a look at each. */
enum { BLOCK = 256 };

typedef struct {
    Bounds bounds;
    double squared_reach;
} Block;

static Block *blocks_of(const Probes *probes)
{
    Block *blocks = NEW_ARRAY(Block, probes->count / BLOCK + 1);
    for (size_t k = 0; k < probes->count; k++) {
        const Probe *probe = &probes->items[k];
        Block *block = &blocks[k / BLOCK];
        if (k % BLOCK == 0)
            *block = (Block){bounds_of_point(probe->position), 0};
        bounds_include(&block->bounds, probe->position);
        block->squared_reach = MAX(block->squared_reach, probe->squared_reach);
    }
    return blocks;
}

/* With the two ranks of that turn. */
static void ask_host(const Search *search, const Borders *borders, int turn, const Block *blocks,
                     const Probes *probes)
{
    int host = borders_host(borders, turn);
    Probes sent = {0};
    LIST_OF(size_t) origins = {0};
    for (size_t first = 0; first < probes->count; first += BLOCK, blocks++) {
        if (!borders_touch(borders, host, &blocks->bounds, blocks->squared_reach))
            continue;
        for (size_t k = first; k < MIN(first + BLOCK, probes->count); k++) {
            const Bounds point = bounds_of_point(probes->items[k].position);
            if (borders_touch(borders, host, &point, probes->items[k].squared_reach)) {
                LIST_APPEND(&sent, probes->items[k]);
                LIST_APPEND(&origins, k);
            }
        }
    }
    Route route;
    Probes guests = borders_send(borders, turn, &sent, &route);
    search_all(search, &guests);
    const Route back = route_reversed(&route);
    Probe *answers = route_send(borders->exchange, &back, guests.items, sizeof *answers);
    for (size_t k = 0; k < origins.count; k++)
        probes->items[origins.items[k]] = answers[k];
    free(answers);
    route_free(&route);
    LIST_FREE(&guests);
    LIST_FREE(&origins);
    LIST_FREE(&sent);
}

void attach_to_nearest(const Matter *matter, const Borders *borders, int type, double reach,
                       int64_t *labels)
{
    Probes probes = {0};
    for (size_t i = 0; i < matter->count; i++) {
        const double *at = matter->members[i].position;
        if (matter->members[i].type != type)
            LIST_APPEND(&probes, (Probe){{at[0], at[1], at[2]}, reach * reach, NO_LABEL});
    }
    const Search search = {borders->tree, labels, least_labels(borders->tree, labels)};
    search_all(&search, &probes);
    Block *blocks = blocks_of(&probes);
    for (int turn = 1; turn < matter->exchange.size; turn++)
        ask_host(&search, borders, turn, blocks, &probes);
    for (size_t i = 0, k = 0; k < probes.count; i++)
        if (matter->members[i].type != type)
            labels[i] = probes.items[k++].label;
    free(blocks);
    free(search.least_labels);
    LIST_FREE(&probes);
}
