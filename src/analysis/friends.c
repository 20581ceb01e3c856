/* The halves of a node are linked before the node. Where its points then form one set, as in the
 * core of a halo, a single link settles all pairs with it, so the cost does not grow with density.
 */
#include "analysis/friends.h"

#include <float.h>

#include "analysis/components.h"

typedef struct {
    const KdTree *tree;
    double squared_length;
    size_t *parents; /* by member; a set's root is its first member */
    bool *is_whole;  /* by node: its points are known to be in one set */
} Sets;

static size_t root_of(const Sets *sets, size_t member)
{
    size_t *parents = sets->parents;
    for (; parents[member] != parents[parents[member]]; member = parents[member])
        parents[member] = parents[parents[member]];
    return parents[member];
}

/* That of its first point. */
static size_t root_of_node(const Sets *sets, size_t node)
{
    return root_of(sets, sets->tree->points[sets->tree->nodes[node].first].member);
}

static bool are_friends(const Sets *sets, const double a[3], const double b[3])
{
    return squared_distance(sets->tree->period, a, b) <= sets->squared_length;
}

static void link_pair(const Sets *sets, const KdPoint *a, const KdPoint *b)
{
    if (!are_friends(sets, a->position, b->position))
        return;
    size_t first = root_of(sets, a->member), second = root_of(sets, b->member);
    sets->parents[MAX(first, second)] = MIN(first, second);
}

static void link_point(const Sets *sets, const KdPoint *point, size_t node)
{
    const KdTree *tree = sets->tree;
    if (kd_squared_gap(tree, node, point->position) > sets->squared_length ||
        (sets->is_whole[node] && root_of_node(sets, node) == root_of(sets, point->member)))
        return;
    if (kd_is_leaf(tree, node)) {
        FOR_EACH_POINT (other, tree, node)
            link_pair(sets, point, other);
        return;
    }
    link_point(sets, point, 2 * node);
    link_point(sets, point, 2 * node + 1);
}

static double width_of(const Bounds *bounds)
{
    int axis = bounds_longest_axis(bounds);
    return bounds->high[axis] - bounds->low[axis];
}

static bool are_one_set(const Sets *sets, size_t a, size_t b)
{
    return sets->is_whole[a] && sets->is_whole[b] && root_of_node(sets, a) == root_of_node(sets, b);
}

static void link_between(const Sets *sets, size_t a, size_t b)
{
    const KdTree *tree = sets->tree;
    const Bounds *of_a = &tree->nodes[a].bounds, *of_b = &tree->nodes[b].bounds;
    if (squared_gap(tree->period, of_a, of_b) > sets->squared_length || are_one_set(sets, a, b))
        return;
    size_t wider = width_of(of_a) >= width_of(of_b) ? a : b, other = a + b - wider;
    if (kd_is_leaf(tree, wider)) {
        FOR_EACH_POINT (point, tree, wider)
            link_point(sets, point, other);
        return;
    }
    link_between(sets, 2 * wider, other);
    link_between(sets, 2 * wider + 1, other);
}

static void link_leaf(const Sets *sets, size_t leaf)
{
    FOR_EACH_POINT (point, sets->tree, leaf)
        for (const KdPoint *other = point + 1; other < point_end; other++)
            link_pair(sets, point, other);
    sets->is_whole[leaf] = true;
    FOR_EACH_POINT (point, sets->tree, leaf)
        sets->is_whole[leaf] &= root_of(sets, point->member) == root_of_node(sets, leaf);
}

/* Touches only the node's own members, so threads need no locks. */
static void link_within(const Sets *sets, size_t node)
{
    if (kd_is_leaf(sets->tree, node)) {
        link_leaf(sets, node);
        return;
    }
#pragma omp task if (sets->tree->nodes[node].count > KD_TASK_POINTS)
    link_within(sets, 2 * node);
    link_within(sets, 2 * node + 1);
#pragma omp taskwait
    link_between(sets, 2 * node, 2 * node + 1);
    sets->is_whole[node] = are_one_set(sets, 2 * node, 2 * node + 1);
}

/* The edges between the sets of this rank and those of others. */
typedef struct {
    const Sets *sets;
    const Borders *borders;
    int64_t first_place;
    Edges edges;
} Crossing;

static int64_t label_of(const Crossing *crossing, size_t member)
{
    return crossing->first_place + (int64_t)root_of(crossing->sets, member);
}

static void choose_probes(const Crossing *crossing, int host, size_t node, Probes *probes)
{
    const KdTree *tree = crossing->sets->tree;
    double reach = crossing->sets->squared_length;
    if (!borders_touch(crossing->borders, host, &tree->nodes[node].bounds, reach))
        return;
    if (!kd_is_leaf(tree, node)) {
        choose_probes(crossing, host, 2 * node, probes);
        choose_probes(crossing, host, 2 * node + 1, probes);
        return;
    }
    FOR_EACH_POINT (point, tree, node) {
        const double *at = point->position;
        const Bounds bounds = bounds_of_point(at);
        if (borders_touch(crossing->borders, host, &bounds, reach))
            LIST_APPEND(probes,
                        (Probe){{at[0], at[1], at[2]}, reach, label_of(crossing, point->member)});
    }
}

/* Among the edges from `first` on. Sets lie more than a linking length apart, so a probe has at
 * most a dozen. */
static bool has_edge(const Crossing *crossing, size_t first, size_t member)
{
    for (size_t k = first; k < crossing->edges.count; k++)
        if (crossing->edges.items[k].ends[1] == label_of(crossing, member))
            return true;
    return false;
}

static void add_edges(Crossing *crossing, size_t first, const Probe *probe, size_t node)
{
    const Sets *sets = crossing->sets;
    const KdTree *tree = sets->tree;
    if (kd_squared_gap(tree, node, probe->position) > sets->squared_length ||
        (sets->is_whole[node] && has_edge(crossing, first, root_of_node(sets, node))))
        return;
    if (!kd_is_leaf(tree, node)) {
        add_edges(crossing, first, probe, 2 * node);
        add_edges(crossing, first, probe, 2 * node + 1);
        return;
    }
    FOR_EACH_POINT (point, tree, node)
        if (are_friends(sets, probe->position, point->position) &&
            !has_edge(crossing, first, point->member))
            LIST_APPEND(&crossing->edges,
                        (Edge){{probe->label, label_of(crossing, point->member)}});
}

/* Collective. After half of the turns, every two ranks have met. */
static Edges edges_to_others(const Matter *matter, const Sets *sets, const Borders *borders)
{
    Crossing crossing = {.sets = sets, .borders = borders, .first_place = matter->first};
    for (int turn = 1; turn <= matter->exchange.size / 2; turn++) {
        Probes own = {0};
        choose_probes(&crossing, borders_host(borders, turn), KD_ROOT, &own);
        Route route;
        Probes guests = borders_send(borders, turn, &own, &route);
        for (size_t k = 0; k < guests.count; k++)
            add_edges(&crossing, crossing.edges.count, &guests.items[k], KD_ROOT);
        if (guests.count > 0)
            edges_thin_out(&crossing.edges);
        route_free(&route);
        LIST_FREE(&guests);
        LIST_FREE(&own);
    }
    return crossing.edges;
}

int64_t *friends_link(Matter *matter, const Borders *borders, double length)
{
    const Sets sets = {borders->tree, fmin(length * length, DBL_MAX),
                       NEW_ARRAY(size_t, matter->count),
                       NEW_ARRAY(bool, 2 * borders->tree->first_leaf)};
    for (size_t i = 0; i < matter->count; i++)
        sets.parents[i] = i;
#pragma omp parallel
#pragma omp single
    link_within(&sets, KD_ROOT);
    Edges edges = edges_to_others(matter, &sets, borders);
    int64_t *labels = NEW_ARRAY(int64_t, matter->count);
    for (size_t i = 0; i < matter->count; i++)
        labels[i] = matter->first + (int64_t)root_of(&sets, i);
    free(sets.parents);
    free(sets.is_whole);
    components_join(matter, &edges, labels);
    return labels;
}
