/* A step of level l updates the particles whose steps are at most 2^l times the shortest, and half
 * of the steps of at least that level have exactly that level. Ranks wait for each other at every
 * step, so each level has to be balanced by itself. One segment per rank cannot do that when the
 * short steps are all in one place; then the order is cut finer, and the pieces are dealt out. */
#include "domain/balance.h"

#include <math.h>
#include <string.h>

enum {
    LEVELS = 14,
    MOST_SEGMENTS_PER_RANK = 32,
    /* Pieces are dealt within teams of up to this many ranks, so no rank sees the loads of all. */
    TEAM_SIZE = 64
};

/* What each doubling of the segments costs in halos, relative to all the work. */
static const double halo_penalty = 0.04;

/* Integers, so that all ranks agree on the sums. */
typedef struct {
    int64_t work[LEVELS]; /* of one step of each level */
    int64_t leaves;
} Load;

typedef struct {
    Domain *domain;
    double memory_imbalance;
    int64_t most_leaves; /* that a rank can hold at all */
    size_t leaf_count;
    float (*leaf_work)[LEVELS];
    Load own, total;
    double *middle; /* of each local leaf, as a fraction of the cost along the global order */
} Workload;

/* Every `stride`-th rank, and those of the pieces that they would get in turn. The first rank of a
 * team deals for it, and on the others it is empty. */
typedef struct {
    int stride;
    size_t members;
    LIST_OF(Load) loads;
    LIST_OF(size_t) takers; /* the member that gets each piece */
} Team;

static double frequency(int level)
{
    return 1.0 / (double)(1 << MIN(level + 1, LEVELS - 1));
}

static double work_per_step(const Load *load)
{
    double work = 0;
    for (int level = 0; level < LEVELS; level++)
        work += frequency(level) * (double)load->work[level];
    return work;
}

static void load_add(Load *sum, const Load *load)
{
    for (int level = 0; level < LEVELS; level++)
        sum->work[level] += load->work[level];
    sum->leaves += load->leaves;
}

static Load leaf_load(const Workload *workload, size_t leaf)
{
    Load load = {.leaves = 1};
    for (int level = 0; level < LEVELS; level++)
        load.work[level] = (int64_t)workload->leaf_work[leaf][level];
    return load;
}

/* Collective. */
static Load reduced(const Workload *workload, Load load, MPI_Op operation)
{
    exchange_reduce(&workload->domain->exchange, &load, sizeof load / sizeof(int64_t), MPI_INT64_T,
                    operation);
    return load;
}

static int time_bin(const Particles *particles, size_t i)
{
    return 63 - __builtin_clzll((uint64_t)(particles->step_end[i] - particles->step_begin[i]) | 1);
}

static void measure_leaves(Workload *workload, const Particles *particles)
{
    int shortest = INT32_MAX;
    for (size_t i = 0; i < particles->count; i++)
        shortest = MIN(shortest, time_bin(particles, i));
    exchange_reduce(&workload->domain->exchange, &shortest, 1, MPI_INT, MPI_MIN);

    workload->leaf_work = memory_zeroed(workload->leaf_count, sizeof *workload->leaf_work);
#pragma omp parallel for
    for (size_t leaf = 0; leaf < workload->leaf_count; leaf++) {
        float *work = workload->leaf_work[leaf];
        for (size_t i = leaf * LEAF_SIZE; i < MIN((leaf + 1) * LEAF_SIZE, particles->count); i++)
            work[MIN(time_bin(particles, i) - shortest, LEVELS - 1)] += particles->work[i] + 1;
        for (int level = 1; level < LEVELS; level++)
            work[level] += work[level - 1];
    }
    for (size_t leaf = 0; leaf < workload->leaf_count; leaf++) {
        Load load = leaf_load(workload, leaf);
        load_add(&workload->own, &load);
    }
    workload->total = reduced(workload, workload->own, MPI_SUM);
}

/* A piece that costs 1 / ranks holds at most memory_imbalance times the mean. */
static double cost_of(const Workload *workload, const Load *load)
{
    double memory = 1 / workload->memory_imbalance;
    return (1 - memory) * work_per_step(load) / work_per_step(&workload->total) +
           memory * (double)load->leaves / (double)workload->total.leaves;
}

static int64_t own_leaves(const Domain *domain, const Segment *segment)
{
    return segment->rank == domain->exchange.rank ? segment[1].first_leaf - segment->first_leaf : 0;
}

/* Collective. */
static void find_middles(Workload *workload)
{
    Domain *domain = workload->domain;
    const Segment *segments = domain->segments.items;
    double *costs = NEW_ZEROED(double, domain->segments.count);
    workload->middle = NEW_ARRAY(double, workload->leaf_count);
    for (size_t s = 0, leaf = 0; s < domain->segments.count; s++)
        for (int64_t left = own_leaves(domain, &segments[s]); left > 0; left--) {
            Load load = leaf_load(workload, leaf);
            double cost = cost_of(workload, &load);
            workload->middle[leaf++] = costs[s] + cost / 2;
            costs[s] += cost;
        }
    exchange_reduce(&domain->exchange, costs, (int)domain->segments.count, MPI_DOUBLE, MPI_SUM);
    double before = 0;
    for (size_t s = 0, leaf = 0; s < domain->segments.count; s++) {
        for (int64_t left = own_leaves(domain, &segments[s]); left > 0; left--)
            workload->middle[leaf++] += before;
        before += costs[s];
    }
    free(costs);
}

static void team_free(Team *team)
{
    LIST_FREE(&team->loads);
    LIST_FREE(&team->takers);
}

/* What one rank has of a piece. */
typedef struct {
    size_t piece;
    Load load;
} Part;

/* Collective. Cuts the order into `each` pieces of equal cost per rank. */
static Team cut(const Workload *workload, size_t each)
{
    Exchange *exchange = &workload->domain->exchange;
    size_t ranks = (size_t)exchange->size, count = each * ranks;
    Team team = {.stride = (exchange->size + TEAM_SIZE - 1) / TEAM_SIZE};
    LIST_OF(Part) parts = {0};
    LIST_OF(int) dealers = {0};
    for (size_t leaf = 0; leaf < workload->leaf_count; leaf++) {
        size_t piece = MIN((size_t)(workload->middle[leaf] * (double)count), count - 1);
        if (parts.count == 0 || parts.items[parts.count - 1].piece != piece) {
            LIST_APPEND(&parts, (Part){.piece = piece});
            LIST_APPEND(&dealers, (int)(piece % ranks) % team.stride);
        }
        Load load = leaf_load(workload, leaf);
        load_add(&parts.items[parts.count - 1].load, &load);
    }
    Route route;
    Part *all =
        exchange_deliver(exchange, dealers.items, parts.items, parts.count, sizeof *all, &route);
    if (exchange->rank < team.stride)
        team.members = (size_t)((exchange->size - 1 - exchange->rank) / team.stride) + 1;
    for (size_t k = 0; k < each * team.members; k++) {
        LIST_APPEND(&team.loads, (Load){0});
        LIST_APPEND(&team.takers, k % team.members);
    }
    for (const Part *part = all; part < all + ranges_total(&route.incoming); part++)
        load_add(&team.loads.items[part->piece / ranks * team.members +
                                   part->piece % ranks / (size_t)team.stride],
                 &part->load);
    free(all);
    route_free(&route);
    LIST_FREE(&parts);
    LIST_FREE(&dealers);
    return team;
}

/* How much `piece` works in the same steps as `held` does. A rank that takes it makes the others
 * wait the more, the larger this is. */
static double overlap(const Workload *workload, const Load *held, const Load *piece)
{
    double sum = 0;
    for (int level = 0; level < LEVELS; level++)
        sum += frequency(level) * (double)held->work[level] * (double)piece->work[level] /
               (double)workload->total.work[level];
    return sum;
}

typedef struct {
    double weight;
    size_t index;
} Candidate;

static int heaviest_first(const void *a, const void *b)
{
    const Candidate *first = a, *second = b;
    if (first->weight != second->weight)
        return first->weight > second->weight ? -1 : 1;
    return first->index < second->index ? -1 : 1;
}

/* Gives each piece, heaviest first, to the member that it burdens least. */
static void deal(const Workload *workload, Team *team)
{
    int ranks = workload->domain->exchange.size;
    int64_t most_leaves =
        (int64_t)(workload->memory_imbalance * (double)workload->total.leaves / ranks);
    const Load *loads = team->loads.items;
    Candidate *order = NEW_ARRAY(Candidate, team->loads.count);
    for (size_t s = 0; s < team->loads.count; s++)
        order[s] = (Candidate){overlap(workload, &loads[s], &loads[s]), s};
    qsort(order, team->loads.count, sizeof *order, heaviest_first);

    Load held[TEAM_SIZE] = {0};
    for (size_t turn = 0; turn < team->loads.count; turn++) {
        const Load *piece = &loads[order[turn].index];
        size_t best = SIZE_MAX, emptiest = 0;
        double least = INFINITY;
        for (size_t member = 0; member < team->members; member++) {
            double burden = overlap(workload, &held[member], piece);
            if (burden < least && held[member].leaves + piece->leaves <= most_leaves) {
                least = burden;
                best = member;
            }
            emptiest = held[member].leaves < held[emptiest].leaves ? member : emptiest;
        }
        best = best == SIZE_MAX ? emptiest : best;
        team->takers.items[order[turn].index] = best;
        load_add(&held[best], piece);
    }
    free(order);
}

/* The most that any member has, level by level. */
static Load busiest_of(const Team *team)
{
    Load held[TEAM_SIZE] = {0}, busiest = {0};
    for (size_t s = 0; s < team->loads.count; s++) {
        Load *load = &held[team->takers.items[s]];
        load_add(load, &team->loads.items[s]);
        busiest.leaves = MAX(busiest.leaves, load->leaves);
        for (int level = 0; level < LEVELS; level++)
            busiest.work[level] = MAX(busiest.work[level], load->work[level]);
    }
    return busiest;
}

/* Collective, over the loads that ranks would hold. Infinite if one cannot hold its share. */
static double expected_imbalance(const Workload *workload, Load held)
{
    Load busiest = reduced(workload, held, MPI_MAX);
    if (busiest.leaves > workload->most_leaves)
        return INFINITY;
    return work_per_step(&busiest) * workload->domain->exchange.size /
           work_per_step(&workload->total);
}

/* Collective. The pieces of all teams. */
static Segments publish(Exchange *exchange, const Team *team, size_t each)
{
    size_t ranks = (size_t)exchange->size, count = each * ranks;
    struct {
        int leaves, rank;
    } *pieces = memory_zeroed(count, sizeof *pieces);
    for (size_t k = 0; k < team->loads.count; k++) {
        size_t piece = k / team->members * ranks + k % team->members * (size_t)team->stride +
                       (size_t)exchange->rank;
        pieces[piece].leaves = (int)team->loads.items[k].leaves;
        pieces[piece].rank = (int)team->takers.items[k] * team->stride + exchange->rank;
    }
    exchange_reduce(exchange, pieces, 2 * (int)count, MPI_INT, MPI_SUM);
    Segments segments = {0};
    int64_t first = 0;
    for (size_t s = 0; s < count; first += pieces[s++].leaves)
        LIST_APPEND(&segments, (Segment){.first_leaf = first, .rank = pieces[s].rank});
    free(pieces);
    return segments;
}

static double penalized(double imbalance, size_t segments, int ranks)
{
    int doublings = 0;
    while ((size_t)ranks << doublings < segments)
        doublings++;
    return imbalance * (1 + halo_penalty * doublings);
}

Balance balance_plan(Domain *domain, const Particles *particles, double memory_imbalance,
                     int64_t most_particles)
{
    int ranks = domain->exchange.size;
    /* Short of the limit, because pieces end at whole leaves and are dealt out whole. */
    double room = 0.9 * (double)most_particles * ranks / (double)domain->total;
    Workload workload = {.domain = domain,
                         .memory_imbalance = MAX(MIN(memory_imbalance, room), 1),
                         .most_leaves = most_particles / LEAF_SIZE,
                         .leaf_count = leaves_for(particles->count)};
    measure_leaves(&workload, particles);
    Balance best = {.imbalance = expected_imbalance(&workload, workload.own)};
    /* Staying saves a migration. */
    double best_score = penalized(best.imbalance, domain->segments.count, ranks) - halo_penalty / 2;
    Team best_team = {0};
    size_t best_each = 0;
    for (size_t each = 1;
         each <= MOST_SEGMENTS_PER_RANK && penalized(1, each * (size_t)ranks, ranks) < best_score;
         each *= 2) {
        if (each == 1)
            find_middles(&workload);
        Team team = cut(&workload, each);
        if (each > 1)
            deal(&workload, &team);
        double imbalance = expected_imbalance(&workload, busiest_of(&team));
        double score = penalized(imbalance, each * (size_t)ranks, ranks);
        if (score >= best_score) {
            team_free(&team);
            continue;
        }
        team_free(&best_team);
        best_team = team;
        best_each = each;
        best_score = score;
        best.imbalance = imbalance;
    }
    if (best_each > 0)
        best.segments = publish(&domain->exchange, &best_team, best_each);
    team_free(&best_team);
    free(workload.leaf_work);
    free(workload.middle);
    return best;
}
