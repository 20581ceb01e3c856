/* A group may lie on any number of ranks. Each sums up its own piece, and the rank that holds the
 * place of the label, the group's keeper, puts the pieces together. */
#include "analysis/groups.h"

#include "analysis/attach.h"
#include "analysis/friends.h"
#include "analysis/sequence.h"

/* In linking lengths. GADGET stops widening its search at this distance. */
static const double ATTACHING_REACH = 4;

static int64_t *labels_of(Matter *matter, Linking linking)
{
    KdTree tree = kd_tree_build(matter, linking.type);
    Borders borders = borders_share(&matter->exchange, &tree);
    int64_t *labels = friends_link(matter, &borders, linking.length);
    if (matter->counts[linking.type] < matter->total)
        attach_to_nearest(matter, &borders, linking.type, ATTACHING_REACH * linking.length, labels);
    free(borders.tops);
    kd_tree_free(&tree);
    return labels;
}

/* The members that this rank has of one set. */
typedef struct {
    int64_t label;
    GroupOutline outline; /* of the piece at first, and then of the whole set */
    size_t first, count;  /* in Pieces.members */
} Piece;

typedef struct {
    Piece *items;
    size_t count, capacity;
    size_t *members;
} Pieces;

static Pieces pieces_of(const Matter *matter, const int64_t *labels)
{
    OrderKey *keys = NEW_ARRAY(OrderKey, matter->count);
    size_t count = 0;
    for (size_t i = 0; i < matter->count; i++)
        if (labels[i] != NO_LABEL)
            keys[count++] = (OrderKey){{(uint64_t)labels[i], i}};
    order_sort(keys, count);
    Pieces pieces = {.members = NEW_ARRAY(size_t, count)};
    for (size_t k = 0; k < count; k++)
        pieces.members[k] = keys[k].words[1];
    free(keys);
    for (size_t k = 0; k < count; k++) {
        size_t i = pieces.members[k];
        if (k == 0 || labels[i] != labels[pieces.members[k - 1]])
            LIST_APPEND(&pieces, (Piece){.label = labels[i], .first = k});
        Piece *piece = &pieces.items[pieces.count - 1];
        piece->count++;
        group_outline_add(&piece->outline, matter, &matter->members[i]);
    }
    return pieces;
}

/* The piece that a keeper has of its set, which it always does: the label is one of its members. */
static Piece *kept_piece(const Pieces *pieces, int64_t label)
{
    size_t low = 0, high = pieces->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (pieces->items[middle].label < label)
            low = middle + 1;
        else
            high = middle;
    }
    return &pieces->items[low];
}

/* A label is the least place of the linked members, but attached ones may lie on lower ranks. */
static bool is_kept_here(const Matter *matter, const Piece *piece)
{
    return piece->label >= matter->first && piece->label < matter->first + (int64_t)matter->count;
}

/* Collective. Completes the outlines, and drops the sets that are too small to be groups. */
static void keep_groups(Matter *matter, int64_t min_members, Pieces *pieces)
{
    LIST_OF(Piece) strays = {0};
    LIST_RESERVE(&strays, 1);
    for (size_t k = 0; k < pieces->count; k++)
        if (!is_kept_here(matter, &pieces->items[k]))
            LIST_APPEND(&strays, pieces->items[k]);
    Visit visit =
        visit_begin(&matter->exchange, matter->total, strays.items, sizeof(Piece), strays.count);
    Piece *guests = visit.guests;
    for (size_t k = 0; k < visit.guest_count; k++)
        group_outline_merge(&kept_piece(pieces, guests[k].label)->outline, &guests[k].outline);
    for (size_t k = 0; k < visit.guest_count; k++)
        guests[k].outline = kept_piece(pieces, guests[k].label)->outline;
    visit_answer(&visit, guests, sizeof(Piece), strays.items);
    visit_end(&visit);
    size_t kept = 0;
    for (size_t k = 0, stray = 0; k < pieces->count; k++) {
        bool is_stray = !is_kept_here(matter, &pieces->items[k]);
        Piece piece = is_stray ? strays.items[stray++] : pieces->items[k];
        if (piece.outline.length >= min_members)
            pieces->items[kept++] = piece;
    }
    pieces->count = kept;
    LIST_FREE(&strays);
}

typedef struct {
    int64_t label;
    GroupSums sums;
} Report;

/* Collective. Brings the sums of every piece to its keeper. */
static Visit report(Matter *matter, const Pieces *pieces)
{
    Report *reports = NEW_ARRAY(Report, pieces->count);
#pragma omp parallel for schedule(dynamic, 16)
    for (size_t k = 0; k < pieces->count; k++) {
        const Piece *piece = &pieces->items[k];
        reports[k] = (Report){piece->label, NO_GROUP_SUMS};
        group_sums_add(&reports[k].sums, matter, &piece->outline, pieces->members + piece->first,
                       piece->count);
    }
    Visit visit =
        visit_begin(&matter->exchange, matter->total, reports, sizeof *reports, pieces->count);
    free(reports);
    return visit;
}

/* Falls as a positive number rises. */
static uint64_t falling_key(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ~bits;
}

/* Collective. Puts the groups that this rank keeps into the catalog, and returns their numbers. */
static int64_t *list_groups(Matter *matter, const GroupSums *sums, size_t count,
                            GroupCatalog *catalog)
{
    Exchange *exchange = &matter->exchange;
    Group *groups = NEW_ARRAY(Group, count);
    OrderKey *keys = NEW_ARRAY(OrderKey, count);
    for (size_t k = 0; k < count; k++) {
        groups[k] = group_of_sums(&sums[k], matter);
        keys[k] = (OrderKey){{falling_key(groups[k].mass), sums[k].least_id}};
    }
    int64_t *numbers = sequence_places(exchange, keys, count);
    groups =
        sequence_arrange(exchange, groups, sizeof *groups, count, numbers, &catalog->group_share);
    int64_t members = 0;
    for (int64_t k = 0; k < catalog->group_share.count; members += groups[k++].length)
        groups[k].offset = members;
    int64_t before = comm_sum_before(exchange->comm, members);
    for (int64_t k = 0; k < catalog->group_share.count; k++)
        groups[k].offset += before;
    catalog->groups = groups;
    catalog->group_total = comm_sum(exchange->comm, (int64_t)count);
    catalog->id_total = comm_sum(exchange->comm, members);
    return numbers;
}

/* Collective. Fills in the catalog's groups, and returns the number of each piece's. */
static int64_t *number_groups(Matter *matter, const Pieces *pieces, GroupCatalog *catalog)
{
    /* The pieces come by label, so those that are kept here are consecutive. */
    Pieces kept = {0};
    for (size_t k = 0; k < pieces->count; k++)
        if (is_kept_here(matter, &pieces->items[k]) && kept.count++ == 0)
            kept.items = &pieces->items[k];
    Visit visit = report(matter, pieces);
    const Report *reports = visit.guests;
    GroupSums *sums = NEW_ARRAY(GroupSums, kept.count);
    for (size_t k = 0; k < kept.count; k++)
        sums[k] = NO_GROUP_SUMS;
    int64_t *answers = NEW_ARRAY(int64_t, visit.guest_count);
    for (size_t k = 0; k < visit.guest_count; k++) {
        answers[k] = kept_piece(&kept, reports[k].label) - kept.items;
        group_sums_merge(&sums[answers[k]], &reports[k].sums);
    }
    int64_t *of_kept = list_groups(matter, sums, kept.count, catalog);
    for (size_t k = 0; k < visit.guest_count; k++)
        answers[k] = of_kept[answers[k]];
    int64_t *numbers = NEW_ARRAY(int64_t, pieces->count);
    visit_answer(&visit, answers, sizeof *answers, numbers);
    visit_end(&visit);
    free(of_kept);
    free(answers);
    free(sums);
    return numbers;
}

/* Collective. */
static void list_members(Matter *matter, const Pieces *pieces, const int64_t *numbers,
                         GroupCatalog *catalog)
{
    size_t count = 0;
    for (size_t k = 0; k < pieces->count; k++)
        count += pieces->items[k].count;
    uint64_t *ids = NEW_ARRAY(uint64_t, count);
    OrderKey *keys = NEW_ARRAY(OrderKey, count);
    for (size_t k = 0, at = 0; k < pieces->count; k++)
        for (size_t m = 0; m < pieces->items[k].count; m++, at++) {
            const Member *member = &matter->members[pieces->members[pieces->items[k].first + m]];
            ids[at] = member->id;
            keys[at] = (OrderKey){{(uint64_t)numbers[k], member->type, member->id}};
        }
    int64_t *places = sequence_places(&matter->exchange, keys, count);
    catalog->ids =
        sequence_arrange(&matter->exchange, ids, sizeof *ids, count, places, &catalog->id_share);
    free(places);
}

GroupCatalog groups_find(Matter *matter, Linking linking)
{
    GroupCatalog catalog = {.linking = linking};
    int64_t *labels = labels_of(matter, linking);
    Pieces pieces = pieces_of(matter, labels);
    free(labels);
    keep_groups(matter, linking.min_members, &pieces);
    int64_t *numbers = number_groups(matter, &pieces, &catalog);
    list_members(matter, &pieces, numbers, &catalog);
    free(numbers);
    free(pieces.members);
    LIST_FREE(&pieces);
    return catalog;
}

void groups_free(GroupCatalog *catalog)
{
    free(catalog->groups);
    free(catalog->ids);
}
