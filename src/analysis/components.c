/* Hooking and pointer jumping, after Shiloach & Vishkin (1982). Handing labels from neighbor to
 * neighbor would take a round for each time that a filament crosses between ranks. */
#include "analysis/components.h"

#include "analysis/sequence.h"

static int compare_edges(const void *first, const void *second)
{
    const int64_t *a = ((const Edge *)first)->ends, *b = ((const Edge *)second)->ends;
    int end = a[0] == b[0];
    return (a[end] > b[end]) - (a[end] < b[end]);
}

void edges_thin_out(Edges *edges)
{
    if (edges->count == 0)
        return;
    qsort(edges->items, edges->count, sizeof(Edge), compare_edges);
    size_t kept = 1;
    for (size_t k = 1; k < edges->count; k++)
        if (compare_edges(&edges->items[k], &edges->items[kept - 1]) != 0)
            edges->items[kept++] = edges->items[k];
    edges->count = kept;
}

typedef struct {
    Matter *matter;
    int64_t *labels;
    LIST_OF(size_t) hooked; /* the members that have been their own label, and are no more */
} Forest;

/* Collective. Replaces each of the places by its label. */
static void look_up(const Forest *forest, int64_t *places, size_t count)
{
    Matter *matter = forest->matter;
    Visit visit = visit_begin(&matter->exchange, matter->total, places, sizeof *places, count);
    int64_t *asked = visit.guests;
    for (size_t k = 0; k < visit.guest_count; k++)
        asked[k] = forest->labels[asked[k] - matter->first];
    visit_answer(&visit, asked, sizeof *asked, places);
    visit_end(&visit);
}

/* Collective. Brings the ends to their labels, the greater first, and drops what is joined. */
static void contract(const Forest *forest, Edges *edges)
{
    look_up(forest, (int64_t *)edges->items, 2 * edges->count);
    size_t kept = 0;
    for (size_t k = 0; k < edges->count; k++) {
        int64_t a = edges->items[k].ends[0], b = edges->items[k].ends[1];
        if (a != b)
            edges->items[kept++] = (Edge){{MAX(a, b), MIN(a, b)}};
    }
    edges->count = kept;
    edges_thin_out(edges);
}

/* Collective. */
static void hook(Forest *forest, const Edges *edges)
{
    Matter *matter = forest->matter;
    Visit visit =
        visit_begin(&matter->exchange, matter->total, edges->items, sizeof(Edge), edges->count);
    for (size_t k = 0; k < visit.guest_count; k++) {
        const int64_t *ends = ((const Edge *)visit.guests)[k].ends;
        size_t member = (size_t)(ends[0] - matter->first);
        if (forest->labels[member] == ends[0])
            LIST_APPEND(&forest->hooked, member);
        forest->labels[member] = MIN(forest->labels[member], ends[1]);
    }
    visit_end(&visit);
}

/* Collective. Halves the way from the hooked members to their roots; false if they are there. */
static bool jump(const Forest *forest)
{
    const size_t *members = forest->hooked.items;
    int64_t *next = NEW_ARRAY(int64_t, forest->hooked.count);
    for (size_t k = 0; k < forest->hooked.count; k++)
        next[k] = forest->labels[members[k]];
    look_up(forest, next, forest->hooked.count);
    bool has_moved = false;
    for (size_t k = 0; k < forest->hooked.count; k++) {
        has_moved |= forest->labels[members[k]] != next[k];
        forest->labels[members[k]] = next[k];
    }
    free(next);
    return exchange_any(&forest->matter->exchange, has_moved);
}

void components_join(Matter *matter, Edges *edges, int64_t *labels)
{
    Forest forest = {.matter = matter, .labels = labels};
    for (contract(&forest, edges); exchange_any(&matter->exchange, edges->count > 0);
         contract(&forest, edges)) {
        hook(&forest, edges);
        while (jump(&forest))
            continue;
    }
    /* A label on this rank is that of a root, or of a member that knows its root by now. */
    for (size_t i = 0; i < matter->count; i++)
        if (labels[i] >= matter->first)
            labels[i] = labels[labels[i] - matter->first];
    LIST_FREE(&forest.hooked);
    LIST_FREE(edges);
}
