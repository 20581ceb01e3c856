#include "tree/verlet.h"

#include "particles/indices.h"

/* A leaf in cells that hold more than this many leaves gets no list, which bounds time and memory
 * where h varies. Uniform gas with 400 neighbors has about 400. */
enum { MOST_LEAVES_AROUND = 1024 };

enum { BITS_PER_AXIS = 21, AXIS_MASK = (1 << BITS_PER_AXIS) - 1, NO_LINK = 0 };

/* Says that a cell holds some of a leaf. */
typedef struct {
    uint64_t cell;
    uint32_t leaf, next;
} Link;

/* Only occupied cells take memory. The grid wraps around, as positions do. */
typedef struct {
    uint64_t per_axis[3];
    int hash_bits;
    uint32_t *heads;
    LIST_OF(Link) links;
} Grid;

static uint32_t *head_of(const Grid *grid, uint64_t cell)
{
    /* Fibonacci hashing (Knuth, The Art of Computer Programming, 6.4). */
    return &grid->heads[cell * UINT64_C(0x9e3779b97f4a7c15) >> (64 - grid->hash_bits)];
}

/* Lists the distinct cells of a leaf's gas, and returns their number. */
static int cells_of(const Grid *grid, const Leaf *leaf, uint64_t cells[LEAF_SIZE])
{
    int count = 0;
    for (int k = 0; k < LEAF_SIZE; k++) {
        uint64_t cell = 0;
        for (int axis = 0; axis < 3; axis++)
            cell |= (leaf->cell[axis][k] * grid->per_axis[axis] >> 32) << axis * BITS_PER_AXIS;
        int known = 0;
        while (known < count && cells[known] != cell)
            known++;
        if (known == count && leaf->reach[k] > 0)
            cells[count++] = cell;
    }
    return count;
}

static Grid grid_create(const Leaf *leaves, size_t count, float cell_size, const SearchRule *rule)
{
    Grid grid = {.hash_bits = 66 - __builtin_clzll(count | 1)};
    for (int axis = 0; axis < 3; axis++)
        grid.per_axis[axis] =
            (uint64_t)MIN(MAX(0x1p32 * rule->cell[axis] / cell_size, 1), AXIS_MASK);
    grid.heads = NEW_ZEROED(uint32_t, (size_t)1 << grid.hash_bits);
    LIST_APPEND(&grid.links, (Link){0});
    for (uint32_t leaf = 0; leaf < count; leaf++) {
        uint64_t cells[LEAF_SIZE];
        for (int k = cells_of(&grid, &leaves[leaf], cells); k-- > 0;) {
            uint32_t *head = head_of(&grid, cells[k]);
            LIST_APPEND(&grid.links, (Link){cells[k], leaf, *head});
            *head = (uint32_t)grid.links.count - 1;
        }
    }
    return grid;
}

/* Lists the 3^d cells around one, or fewer on a narrow grid, and returns their number. */
static int cells_around(const Grid *grid, uint64_t cell, uint64_t around[27])
{
    int count = 1;
    around[0] = cell;
    for (int axis = 0, shift = 0; axis < 3; axis++, shift += BITS_PER_AXIS) {
        uint64_t cells = grid->per_axis[axis], own = cell >> shift & AXIS_MASK;
        const uint64_t beside[2] = {(own + 1) % cells, (own + cells - 1) % cells};
        for (uint64_t side = 0, before = (uint64_t)count; side < MIN(cells - 1, 2); side++)
            for (uint64_t k = 0; k < before; k++)
                around[count++] = around[k] ^ (own ^ beside[side]) << shift;
    }
    return count;
}

/* The leaves in the cells around a leaf's own, or none if there are too many. Those found are
 * marked in `seen` with the number of the leaf, plus one. */
static void leaves_around(const Grid *grid, const Leaf *leaves, uint32_t leaf, uint32_t *seen,
                          IndexList *found)
{
    uint64_t cells[LEAF_SIZE], around[27];
    found->count = 0;
    for (int k = cells_of(grid, &leaves[leaf], cells); k-- > 0;) {
        for (int a = cells_around(grid, cells[k], around); a-- > 0;) {
            for (uint32_t at = *head_of(grid, around[a]); at != NO_LINK;) {
                const Link *link = &grid->links.items[at];
                at = link->next;
                if (link->cell != around[a] || seen[link->leaf] == leaf + 1)
                    continue;
                if (found->count == MOST_LEAVES_AROUND) {
                    found->count = 0;
                    return;
                }
                seen[link->leaf] = leaf + 1;
                LIST_APPEND(found, link->leaf);
            }
        }
    }
}

static void keep_within(float radius, const Bounds *bounds, uint32_t leaf, const SearchRule *rule,
                        IndexList *found)
{
    size_t kept = 0;
    for (size_t k = 0; k < found->count; k++) {
        const Bounds *own = &bounds[leaf], *other = &bounds[found->items[k]];
        float gap_squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            float apart = fabsf(cells_between(own->center[axis], other->center[axis]));
            float gap = MAX(apart - padded_half(own->half[axis] + other->half[axis]), 0);
            gap_squared += gap * rule->cell[axis] * gap * rule->cell[axis];
        }
        found->items[kept] = found->items[k];
        kept += gap_squared <= radius * radius;
    }
    found->count = kept;
}

static void append(IndexList *list, const uint32_t *leaves, size_t count)
{
    LIST_RESERVE(list, list->count + count);
    for (size_t k = 0; k < count; k++)
        list->items[list->count++] = leaves[k];
}

static void build(VerletLists *lists, const Tree *tree, const Leaf *leaves, const SearchRule *rule)
{
    size_t count = tree->leaf_count;
    LIST_RESIZE(&lists->anchors, count);
    memcpy(lists->anchors.items, leaves, count * sizeof(Leaf));
    Grid grid = grid_create(leaves, count, fmaxf(lists->settings.cell_size, lists->radius), rule);
    Bounds *bounds = NEW_ARRAY(Bounds, count);
    for (size_t leaf = 0; leaf < count; leaf++)
        bounds[leaf] = tree_bounds(tree, leaf, 1, rule->now);

    enum { CHUNK = 64 };
    LIST_RESIZE(&lists->ends, count);
    lists->near.count = 0;
#pragma omp parallel
    {
        uint32_t *seen = NEW_ZEROED(uint32_t, count);
        IndexList found[CHUNK] = {{0}};
#pragma omp for ordered schedule(dynamic)
        for (size_t first = 0; first < count; first += CHUNK) {
            size_t size = MIN(count - first, CHUNK);
            for (size_t k = 0; k < size; k++) {
                leaves_around(&grid, leaves, (uint32_t)(first + k), seen, &found[k]);
                keep_within(lists->radius, bounds, (uint32_t)(first + k), rule, &found[k]);
                indices_sort_unique(&found[k]);
            }
#pragma omp ordered
            for (size_t k = 0; k < size; k++) {
                append(&lists->near, found[k].items, found[k].count);
                lists->ends.items[first + k] = lists->near.count;
            }
        }
        for (size_t k = 0; k < CHUNK; k++)
            LIST_FREE(&found[k]);
        free(seen);
    }
    free(bounds);
    free(grid.heads);
    LIST_FREE(&grid.links);
}

bool verlet_refresh(VerletLists *lists, const Tree *tree, const Leaf *leaves,
                    const SearchRule *rule)
{
    const Leaf *anchors = lists->anchors.count ? lists->anchors.items : leaves;
    float reach = 0, moved_squared = 0;
#pragma omp parallel for reduction(max : reach, moved_squared)
    for (size_t leaf = 0; leaf < tree->leaf_count; leaf++) {
#pragma omp simd reduction(max : reach, moved_squared)
        for (int k = 0; k < LEAF_SIZE; k++) {
            float squared = 0;
            for (int axis = 0; axis < 3; axis++) {
                float moved =
                    cells_between(anchors[leaf].cell[axis][k], leaves[leaf].cell[axis][k]);
                squared += moved * rule->cell[axis] * moved * rule->cell[axis];
            }
            moved_squared = MAX(moved_squared, leaves[leaf].reach[k] > 0 ? squared : 0);
            reach = MAX(reach, leaves[leaf].reach[k]);
        }
    }
    /* Two particles can close in by twice the largest displacement. */
    const VerletSettings *settings = &lists->settings;
    float moved = sqrtf(moved_squared), needed = rule->margin * reach;
    bool hold = needed + 2 * moved <= lists->radius && !(moved > settings->displacement);
    if (reach == 0 || (lists->anchors.count && hold))
        return false;
    lists->radius =
        settings->radius > needed ? settings->radius : MAX(VERLET_RADIUS * reach, needed);
    build(lists, tree, leaves, rule);
    return true;
}

bool verlet_find(const VerletLists *lists, const Batch *batch, const Probe *probe, IndexList *found)
{
    int joined = 0;
    uint32_t previous = UINT32_MAX;
    FOR_EACH_BIT (t, probe->targets) {
        uint32_t leaf = batch->target[t] / LEAF_SIZE;
        if (leaf == previous)
            continue;
        size_t start = leaf ? lists->ends.items[leaf - 1] : 0, end = lists->ends.items[leaf];
        if (start == end) {
            found->count = 0;
            return false;
        }
        append(found, lists->near.items + start, end - start);
        previous = leaf;
        joined++;
    }
    if (joined > 1)
        indices_sort_unique(found);
    return true;
}

void verlet_release(VerletLists *lists)
{
    LIST_FREE(&lists->anchors);
    LIST_FREE(&lists->ends);
    LIST_FREE(&lists->near);
}
