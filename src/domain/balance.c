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
    /* Pieces are dealt within teams of this many ranks, which keeps the time linear. */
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
    Load total;
    double *middle; /* of each local leaf, as a fraction of the cost along the global order */
} Workload;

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

static void reduce_loads(Domain *domain, Load *loads, size_t count)
{
    exchange_reduce(&domain->exchange, loads, (int)(count * sizeof *loads / sizeof(int64_t)),
                    MPI_INT64_T, MPI_SUM);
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
}

/* A piece that costs 1 / ranks holds at most memory_imbalance times the mean. */
static double cost_of(const Workload *workload, const Load *load)
{
    double memory = 1 / workload->memory_imbalance;
    return (1 - memory) * work_per_step(load) / work_per_step(&workload->total) +
           memory * (double)load->leaves / (double)workload->total.leaves;
}

/* The loads of the present segments, in a new block. */
static Load *measure_segments(Workload *workload)
{
    Domain *domain = workload->domain;
    const Segment *segments = domain->segments.items;
    Load *loads = NEW_ZEROED(Load, domain->segments.count);
    for (size_t s = 0, leaf = 0; s < domain->segments.count; s++) {
        int64_t length = segments[s + 1].first_leaf - segments[s].first_leaf;
        while (segments[s].rank == domain->exchange.rank && loads[s].leaves < length) {
            Load load = leaf_load(workload, leaf++);
            load_add(&loads[s], &load);
        }
    }
    reduce_loads(domain, loads, domain->segments.count);
    for (size_t s = 0; s < domain->segments.count; s++)
        load_add(&workload->total, &loads[s]);

    workload->middle = NEW_ARRAY(double, workload->leaf_count);
    double before = 0;
    for (size_t s = 0, leaf = 0; s < domain->segments.count; s++) {
        double passed = before;
        for (int64_t k = 0; segments[s].rank == domain->exchange.rank && k < loads[s].leaves; k++) {
            Load load = leaf_load(workload, leaf);
            double cost = cost_of(workload, &load);
            workload->middle[leaf++] = passed + cost / 2;
            passed += cost;
        }
        before += cost_of(workload, &loads[s]);
    }
    return loads;
}

/* Cuts the order into `count` pieces of equal cost, and returns their loads in a new block. */
static Load *cut(const Workload *workload, size_t count, Segments *pieces)
{
    Load *loads = NEW_ZEROED(Load, count);
    for (size_t leaf = 0; leaf < workload->leaf_count; leaf++) {
        Load load = leaf_load(workload, leaf);
        load_add(&loads[MIN((size_t)(workload->middle[leaf] * (double)count), count - 1)], &load);
    }
    reduce_loads(workload->domain, loads, count);
    int64_t first = 0;
    for (size_t s = 0; s < count; first += loads[s++].leaves)
        LIST_APPEND(pieces, (Segment){.first_leaf = first, .rank = (int)s});
    return loads;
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

/* Gives each piece, heaviest first, to the rank of its team that it burdens least. */
static void deal(const Workload *workload, const Load *loads, Segments *pieces)
{
    int ranks = workload->domain->exchange.size;
    int64_t most_leaves =
        (int64_t)(workload->memory_imbalance * (double)workload->total.leaves / ranks);
    Candidate *order = NEW_ARRAY(Candidate, pieces->count);
    for (size_t s = 0; s < pieces->count; s++)
        order[s] = (Candidate){overlap(workload, &loads[s], &loads[s]), s};
    qsort(order, pieces->count, sizeof *order, heaviest_first);

    Load *held = NEW_ZEROED(Load, ranks);
    int teams = (ranks + TEAM_SIZE - 1) / TEAM_SIZE;
    for (size_t turn = 0; turn < pieces->count; turn++) {
        const Load *piece = &loads[order[turn].index];
        int team = (int)(turn % (size_t)ranks) % teams, best = -1, emptiest = team;
        double least = INFINITY;
        for (int rank = team; rank < ranks; rank += teams) {
            double burden = overlap(workload, &held[rank], piece);
            if (burden < least && held[rank].leaves + piece->leaves <= most_leaves) {
                least = burden;
                best = rank;
            }
            emptiest = held[rank].leaves < held[emptiest].leaves ? rank : emptiest;
        }
        best = best < 0 ? emptiest : best;
        pieces->items[order[turn].index].rank = best;
        load_add(&held[best], piece);
    }
    free(held);
    free(order);
}

/* Infinite if a rank cannot hold its share. */
static double expected_imbalance(const Workload *workload, const Load *loads,
                                 const Segments *segments)
{
    int ranks = workload->domain->exchange.size;
    Load *held = NEW_ZEROED(Load, ranks);
    Load busiest = {0};
    for (size_t s = 0; s < segments->count; s++) {
        Load *load = &held[segments->items[s].rank];
        load_add(load, &loads[s]);
        busiest.leaves = MAX(busiest.leaves, load->leaves);
        for (int level = 0; level < LEVELS; level++)
            busiest.work[level] = MAX(busiest.work[level], load->work[level]);
    }
    free(held);
    if (busiest.leaves > workload->most_leaves)
        return INFINITY;
    return work_per_step(&busiest) * ranks / work_per_step(&workload->total);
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
    Load *loads = measure_segments(&workload);
    Balance best = {.imbalance = expected_imbalance(&workload, loads, &domain->segments)};
    /* Staying saves a migration. */
    double best_score = penalized(best.imbalance, domain->segments.count, ranks) - halo_penalty / 2;
    free(loads);

    for (size_t count = (size_t)ranks;
         count <= (size_t)ranks * MOST_SEGMENTS_PER_RANK && penalized(1, count, ranks) < best_score;
         count *= 2) {
        Balance trial = {0};
        loads = cut(&workload, count, &trial.segments);
        if (count > (size_t)ranks)
            deal(&workload, loads, &trial.segments);
        trial.imbalance = expected_imbalance(&workload, loads, &trial.segments);
        free(loads);
        double score = penalized(trial.imbalance, count, ranks);
        if (score < best_score) {
            LIST_FREE(&best.segments);
            best = trial;
            best_score = score;
        } else {
            LIST_FREE(&trial.segments);
        }
    }
    free(workload.leaf_work);
    free(workload.middle);
    return best;
}
