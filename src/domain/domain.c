#include "domain/domain.h"

#include <string.h>

Segments domain_equal_segments(const Domain *domain)
{
    Segments segments = {0};
    for (int rank = 0; rank < domain->exchange.size; rank++) {
        Span leaves = span_share(domain_leaf_count(domain), rank, domain->exchange.size);
        LIST_APPEND(&segments, (Segment){.first_leaf = leaves.first, .rank = rank});
    }
    return segments;
}

/* Drops empty segments, joins neighbors of one owner and numbers the leaves. */
static void set_segments(Domain *domain, Segments given)
{
    Segments *segments = &domain->segments;
    int64_t *held = NEW_ZEROED(int64_t, domain->exchange.size);
    segments->count = 0;
    for (size_t s = 0; s < given.count; s++) {
        Segment segment = given.items[s];
        int64_t last = domain_leaf_count(domain);
        int64_t end = s + 1 < given.count ? MIN(given.items[s + 1].first_leaf, last) : last;
        segment.local_leaf = held[segment.rank];
        held[segment.rank] += end - segment.first_leaf;
        if (end > segment.first_leaf &&
            (segments->count == 0 || segments->items[segments->count - 1].rank != segment.rank))
            LIST_APPEND(segments, segment);
    }
    LIST_APPEND(segments, (Segment){.first_leaf = domain_leaf_count(domain), .rank = -1});
    segments->count--;
    LIST_FREE(&given);
    free(held);
}

Domain domain_create(MPI_Comm comm, size_t message_bytes, const Columns *columns, size_t count)
{
    Domain domain = {.exchange = exchange_create(comm, message_bytes),
                     .columns = columns,
                     .total = comm_sum(comm, (int64_t)count)};
    LIST_APPEND(&domain.spans, (Span){comm_sum_before(comm, (int64_t)count), (int64_t)count});
    set_segments(&domain, domain_equal_segments(&domain));
    return domain;
}

void domain_free(Domain *domain)
{
    LIST_FREE(&domain->segments);
    LIST_FREE(&domain->spans);
}

const Segment *domain_segment_of(const Domain *domain, int64_t leaf)
{
    const Segment *segments = domain->segments.items;
    size_t low = 0, high = domain->segments.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (segments[middle].first_leaf <= leaf)
            low = middle;
        else
            high = middle;
    }
    return &segments[low];
}

int64_t domain_place_of(const Domain *domain, size_t index)
{
    const Span *span = domain->spans.items;
    for (; index >= (size_t)span->count; span++)
        index -= (size_t)span->count;
    return span->first + (int64_t)index;
}

/* Returns the number of particles in the spans. */
static size_t set_spans(Domain *domain)
{
    size_t count = 0;
    domain->spans.count = 0;
    for (size_t s = 0; s < domain->segments.count; s++) {
        const Segment *segment = &domain->segments.items[s];
        if (segment->rank != domain->exchange.rank)
            continue;
        int64_t first = segment->first_leaf * LEAF_SIZE;
        Span span = {first, MIN(segment[1].first_leaf * LEAF_SIZE, domain->total) - first};
        LIST_APPEND(&domain->spans, span);
        count += (size_t)span.count;
    }
    return count;
}

/* Either list may be NULL, for 0, 1, 2 and so on. */
static void move_items(size_t size, const uint32_t *from, const uint32_t *to, size_t count,
                       const char *source, char *destination)
{
#pragma omp parallel for
    for (size_t k = 0; k < count; k++) {
        const char *item = source + (from ? from[k] : k) * size;
        char *place = destination + (to ? to[k] : k) * size;
        /* A constant size turns memcpy into one instruction. */
        if (size == sizeof(double))
            memcpy(place, item, sizeof(double));
        else if (size == sizeof(float))
            memcpy(place, item, sizeof(float));
        else
            memcpy(place, item, size);
    }
}

Migration migration_plan(Domain *domain, const int64_t *places, size_t count)
{
    Migration plan = {0};
    IndexList from = {0}, to = {0};
    LIST_OF(int) ranks = {0};
    LIST_RESERVE(&plan.stay_from, count);
    LIST_RESERVE(&plan.stay_to, count);
    for (size_t i = 0; i < count; i++) {
        if (places[i] >= domain->total)
            continue;
        const Segment *segment = domain_segment_of(domain, places[i] / LEAF_SIZE);
        bool stays = segment->rank == domain->exchange.rank;
        LIST_APPEND(stays ? &plan.stay_from : &from, (uint32_t)i);
        LIST_APPEND(stays ? &plan.stay_to : &to, (uint32_t)segment_local_index(segment, places[i]));
        if (!stays)
            LIST_APPEND(&ranks, segment->rank);
    }
    size_t *slots = NEW_ARRAY(size_t, ranks.count);
    plan.route = route_plan(&domain->exchange, ranks.items, ranks.count, slots);
    plan.leave_from = NEW_ARRAY(uint32_t, ranks.count);
    uint32_t *leave_to = NEW_ARRAY(uint32_t, ranks.count);
    for (size_t k = 0; k < ranks.count; k++) {
        plan.leave_from[slots[k]] = from.items[k];
        leave_to[slots[k]] = to.items[k];
    }
    plan.arrive_to = route_send(&domain->exchange, &plan.route, leave_to, sizeof *leave_to);
    free(leave_to);
    free(slots);
    LIST_FREE(&from);
    LIST_FREE(&to);
    LIST_FREE(&ranks);
    return plan;
}

static void migrate_column(Exchange *exchange, const Migration *plan, size_t size, const void *old,
                           void *fresh)
{
    size_t leaving = ranges_total(&plan->route.outgoing);
    void *outgoing = memory_allocate(leaving, size);
    move_items(size, plan->leave_from, NULL, leaving, old, outgoing);
    void *incoming = route_send(exchange, &plan->route, outgoing, size);
    free(outgoing);
    move_items(size, plan->stay_from.items, plan->stay_to.items, plan->stay_to.count, old, fresh);
    move_items(size, NULL, plan->arrive_to, ranges_total(&plan->route.incoming), incoming, fresh);
    free(incoming);
}

/* One column at a time, so that a rank never holds two copies of its particles. While their number
 * stays, the block that a column leaves serves the next of its width, and needs no new pages. */
static void migrate_columns(Domain *domain, const Migration *plan, Particles *particles,
                            size_t count)
{
    void *spare[sizeof(double) + 1] = {0};
    bool keeps_count = count == particles->count;
    FOR_EACH_COLUMN (column, domain->columns) {
        if (column->is_scratch && keeps_count)
            continue;
        size_t size = column_item_size(column);
        void **data = column_address(particles, column), *old = *data;
        *data =
            spare[size] ? column_pad(column, spare[size], count) : column_allocate(column, count);
        if (column->is_scratch)
            memory_clear(*data, count * size);
        else
            migrate_column(&domain->exchange, plan, size, old, *data);
        if (keeps_count)
            spare[size] = old;
        else
            column_free(old);
    }
    particles->count = count;
    for (size_t size = 0; size < COUNT_OF(spare); size++)
        column_free(spare[size]);
}

void migration_free(Migration *plan)
{
    LIST_FREE(&plan->stay_from);
    LIST_FREE(&plan->stay_to);
    route_free(&plan->route);
    free(plan->leave_from);
    free(plan->arrive_to);
}

size_t domain_resize(Domain *domain, int64_t total)
{
    Segments before = domain->segments;
    domain->segments = (Segments){0};
    domain->total = total;
    set_segments(domain, before);
    return set_spans(domain);
}

void domain_migrate(Domain *domain, Particles *particles, int64_t *places, int64_t total)
{
    const size_t count = domain_resize(domain, total);
    particles_clear_scratch(particles, domain->columns);
    Migration plan = migration_plan(domain, places, particles->count);
    free(places);
    migrate_columns(domain, &plan, particles, count);
    migration_free(&plan);
    /* The sort and the plan have left holes in the heap that the tree and the records may not fit.
     */
    memory_return_unused();
}

void domain_adopt(Domain *domain, Particles *particles, Segments segments)
{
    int64_t *places = NEW_ARRAY(int64_t, particles->count);
    int64_t *place = places;
    for (size_t s = 0; s < domain->spans.count; s++)
        for (int64_t k = 0; k < domain->spans.items[s].count; k++)
            *place++ = domain->spans.items[s].first + k;
    set_segments(domain, segments);
    domain_migrate(domain, particles, places, domain->total);
}

void domain_extend(Domain *domain, size_t count)
{
    MPI_Comm comm = domain->exchange.comm;
    Span span = {domain->total + comm_sum_before(comm, (int64_t)count), (int64_t)count};
    LIST_APPEND(&domain->spans, span);
    domain->total += comm_sum(comm, span.count);
}

int64_t *domain_enumerate(Domain *domain, const IndexList *indices)
{
    const Segment *segments = domain->segments.items;
    int64_t *numbers = NEW_ARRAY(int64_t, indices->count);
    int64_t *counts = NEW_ZEROED(int64_t, domain->segments.count);
    for (size_t s = 0, k = 0; s < domain->segments.count; s++) {
        size_t end = segment_local_index(&segments[s], segments[s + 1].first_leaf * LEAF_SIZE);
        while (segments[s].rank == domain->exchange.rank && k < indices->count &&
               indices->items[k] < end) {
            counts[s]++;
            k++;
        }
    }
    exchange_reduce(&domain->exchange, counts, (int)domain->segments.count, MPI_INT64_T, MPI_SUM);
    int64_t before = 0, *number = numbers;
    for (size_t s = 0; s < domain->segments.count; before += counts[s++])
        for (int64_t k = 0; segments[s].rank == domain->exchange.rank && k < counts[s]; k++)
            *number++ = before + k;
    free(counts);
    return numbers;
}
