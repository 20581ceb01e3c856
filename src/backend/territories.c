/* The segments are the leaves of a tree. On the way up, a rank gets the siblings of the groups that
 * it has a part in. On the way down, it opens the other groups that touch its own territories. */
#include "backend/territories.h"

enum { GROUP_BITS = 3, MOST_LEVELS = 32 / GROUP_BITS };

/* Territories whose bounds have yet to come, and who has them. */
typedef struct {
    Territories wanted;
    LIST_OF(int) ranks;
} Questions;

static Territory group_of(const Domain *domain, uint32_t segment, int level)
{
    uint32_t length = 1U << (GROUP_BITS * level), first = segment / length * length;
    return (Territory){summary_empty().bounds, first,
                       MIN(first + length, (uint32_t)domain->segments.count)};
}

static int contact_for(const Domain *domain, const Territory *group)
{
    const Segment *segments = domain->segments.items;
    return domain_contact(domain, segments + group->first, segments + group->end - 1);
}

static int compare_with_start(const void *segment, const void *territory)
{
    uint32_t a = *(const uint32_t *)segment, b = ((const Territory *)territory)->first;
    return (a > b) - (a < b);
}

/* NULL if none of the ascending `territories` starts there. */
static const Territory *starting_at(const Territories *territories, uint32_t segment)
{
    return territories->count == 0 ? NULL
                                   : bsearch(&segment, territories->items, territories->count,
                                             sizeof(Territory), compare_with_start);
}

/* Collective. Answers the others from `known`, and frees the questions. */
static Territories fetch(Exchange *exchange, Questions questions, const Territories *known)
{
    Territories wanted = questions.wanted;
    size_t *slots = NEW_ARRAY(size_t, wanted.count);
    Route route = route_plan(exchange, questions.ranks.items, wanted.count, slots);
    uint32_t *starts = NEW_ARRAY(uint32_t, wanted.count);
    for (size_t k = 0; k < wanted.count; k++)
        starts[slots[k]] = wanted.items[k].first;
    uint32_t *asked = route_send(exchange, &route, starts, sizeof *starts);
    Bounds *outgoing = NEW_ARRAY(Bounds, ranges_total(&route.incoming));
    for (size_t k = 0; k < ranges_total(&route.incoming); k++)
        outgoing[k] = starting_at(known, asked[k])->bounds;
    Route back = route_reversed(&route);
    Bounds *answers = route_send(exchange, &back, outgoing, sizeof *outgoing);
    for (size_t k = 0; k < wanted.count; k++)
        wanted.items[k].bounds = answers[slots[k]];
    free(answers);
    free(outgoing);
    free(asked);
    free(starts);
    free(slots);
    route_free(&route);
    LIST_FREE(&questions.ranks);
    return wanted;
}

/* Collective. Replaces the `kept` groups of a level by their parents, and returns all children of
 * those. Appends the children that this rank has no part in to `foreign`. */
static Territories go_up(Domain *domain, int level, Territories *kept, Territories *foreign)
{
    Territories parents = {0};
    Questions questions = {0};
    for (size_t k = 0; k < kept->count; k++) {
        Territory parent = group_of(domain, kept->items[k].first, level + 1);
        if (starting_at(&parents, parent.first))
            continue;
        LIST_APPEND(&parents, parent);
        for (Territory child = {.end = parent.first}; child.end < parent.end;) {
            child = group_of(domain, child.end, level);
            LIST_APPEND(&questions.wanted, child);
            LIST_APPEND(&questions.ranks, starting_at(kept, child.first)
                                              ? domain->exchange.rank
                                              : contact_for(domain, &child));
        }
    }
    Territories children = fetch(&domain->exchange, questions, kept);
    for (size_t p = 0, k = 0; p < parents.count; p++)
        for (; k < children.count && children.items[k].first < parents.items[p].end; k++) {
            const Territory *child = &children.items[k];
            parents.items[p].bounds = bounds_join(&parents.items[p].bounds, &child->bounds);
            if (!starting_at(kept, child->first))
                LIST_APPEND(foreign, *child);
        }
    LIST_FREE(kept);
    *kept = parents;
    return children;
}

static bool touches_any(const Bounds *bounds, const Territory *others, size_t count)
{
    for (const Territory *other = others; other < others + count; other++) {
        bool touches = true;
        for (int axis = 0; axis < 3; axis++)
            touches &= fabsf(cells_between(bounds->center[axis], other->bounds.center[axis])) <=
                       bounds->reach[axis] + other->bounds.reach[axis];
        if (touches)
            return true;
    }
    return false;
}

/* Asks for the children of the groups on a level that touch one of the first `own` territories.
 * The other groups join the territories whole. */
static Questions open_near(const Domain *domain, int level, const Territories *groups, size_t own,
                           Territories *territories)
{
    Questions questions = {0};
    for (size_t k = 0; k < groups->count; k++) {
        const Territory *group = &groups->items[k];
        if (level == 0 || !touches_any(&group->bounds, territories->items, own)) {
            LIST_APPEND(territories, *group);
            continue;
        }
        for (Territory child = {.end = group->first}; child.end < group->end;) {
            child = group_of(domain, child.end, level - 1);
            LIST_APPEND(&questions.wanted, child);
            LIST_APPEND(&questions.ranks, contact_for(domain, group));
        }
    }
    return questions;
}

void territories_complete(Domain *domain, Territories *territories)
{
    size_t own = territories->count;
    Territories kept = {0}, known[MOST_LEVELS] = {0}, foreign[MOST_LEVELS] = {0};
    for (size_t k = 0; k < own; k++)
        LIST_APPEND(&kept, territories->items[k]);
    int level = 0;
    for (; group_of(domain, 0, level).end < domain->segments.count; level++)
        known[level] = go_up(domain, level, &kept, &foreign[level]);
    LIST_FREE(&kept);
    while (level-- > 0) {
        Questions questions = open_near(domain, level, &foreign[level], own, territories);
        LIST_FREE(&known[level]);
        LIST_FREE(&foreign[level]);
        if (level == 0)
            break;
        Territories children = fetch(&domain->exchange, questions, &known[level - 1]);
        for (size_t k = 0; k < children.count; k++)
            LIST_APPEND(&foreign[level - 1], children.items[k]);
        LIST_FREE(&children);
    }
}
