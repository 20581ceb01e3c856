/* A radix sort from the first digit on, which only counts. A bucket holds the keys that begin with
 * the same digits, and is divided while a cut between two ranks goes through it. All ranks count
 * the few large buckets together. The others matter only to the ranks that have keys in them, which
 * leave the sum to the rank before the cut. */
#include "domain/split.h"

#include <math.h>
#include <string.h>

enum { DIGIT_BITS = 4, DIGITS = 1 << DIGIT_BITS, DIGITS_PER_WORD = 64 / DIGIT_BITS };

/* A cut may miss its place by about the inverse of this, in shares. */
enum { PRECISION = 16 };

typedef struct {
    Span all;            /* its places in the order */
    size_t first, count; /* among the local keys */
} Bucket;

typedef LIST_OF(Bucket) Buckets;

typedef struct {
    int64_t of[DIGITS];
} Histogram;

typedef struct {
    Exchange *exchange;
    int64_t total;
    const OrderKey *keys;
    int depth;            /* how many digits the keys of a bucket share */
    Buckets large, small; /* to be divided */
    Buckets whole;
} Division;

static int rank_of_place(const Division *division, int64_t place)
{
    return (int)((__int128)place * division->exchange->size / division->total);
}

static void file_bucket(Division *division, Bucket bucket)
{
    int ranks = division->exchange->size;
    Span all = bucket.all;
    bool is_cut =
        all.count > division->total / ranks / PRECISION &&
        rank_of_place(division, all.first) < rank_of_place(division, all.first + all.count - 1);
    /* So neither the number of large buckets nor the shares in a small one exceed this root. */
    if (is_cut && (double)all.count * sqrt(ranks) >= (double)division->total)
        LIST_APPEND(&division->large, bucket);
    else if (bucket.count > 0)
        LIST_APPEND(is_cut ? &division->small : &division->whole, bucket);
}

/* Of the local keys, in a new block. */
static Histogram *count_digits(const Division *division, const Buckets *buckets)
{
    Histogram *histograms = NEW_ZEROED(Histogram, buckets->count);
    int word = division->depth / DIGITS_PER_WORD;
    int shift = 64 - DIGIT_BITS * (division->depth % DIGITS_PER_WORD + 1);
    for (size_t b = 0; b < buckets->count; b++) {
        const OrderKey *keys = division->keys + buckets->items[b].first;
        for (size_t left = buckets->items[b].count; left > 0;) {
            uint64_t start = keys->words[word] >> shift;
            size_t same = left;
            if (start % DIGITS < DIGITS - 1) {
                OrderKey next = {0};
                memcpy(next.words, keys->words, (size_t)word * sizeof *next.words);
                next.words[word] = (start + 1) << shift;
                same = order_count_below(keys, left, &next);
            }
            histograms[b].of[start % DIGITS] = (int64_t)same;
            keys += same;
            left -= same;
        }
    }
    return histograms;
}

/* Collective. These two return the sums of `own` over all ranks, in a new block. */
typedef Histogram *HistogramSum(const Division *division, const Buckets *buckets,
                                const Histogram *own);

static Histogram *sum_everywhere(const Division *division, const Buckets *buckets,
                                 const Histogram *own)
{
    Histogram *sums =
        memcpy(NEW_ARRAY(Histogram, buckets->count), own, buckets->count * sizeof *own);
    if (buckets->count > 0)
        exchange_reduce(division->exchange, sums, (int)buckets->count * DIGITS, MPI_INT64_T,
                        MPI_SUM);
    return sums;
}

/* A cut goes through only one bucket, so a rank has at most one to sum. */
static Histogram *sum_at_cuts(const Division *division, const Buckets *buckets,
                              const Histogram *own)
{
    Route route = {0};
    for (size_t b = 0; b < buckets->count; b++)
        ranges_append(&route.outgoing, rank_of_place(division, buckets->items[b].all.first), 1);
    route_announce(division->exchange, &route);
    Histogram *parts = route_send(division->exchange, &route, own, sizeof *own);
    for (size_t k = 1; k < route.incoming.count; k++)
        for (int digit = 0; digit < DIGITS; digit++)
            parts[0].of[digit] += parts[k].of[digit];
    for (size_t k = 1; k < route.incoming.count; k++)
        parts[k] = parts[0];
    Route back = route_reversed(&route);
    Histogram *sums = route_send(division->exchange, &back, parts, sizeof *parts);
    free(parts);
    route_free(&route);
    return sums;
}

static int by_place(const void *a, const void *b)
{
    int64_t first = ((const Bucket *)a)->all.first, second = ((const Bucket *)b)->all.first;
    return (first > second) - (first < second);
}

static void sort_buckets(Buckets *buckets)
{
    if (buckets->count > 1)
        qsort(buckets->items, buckets->count, sizeof(Bucket), by_place);
}

/* Collective. Frees `buckets`. */
static void divide(Division *division, Buckets buckets, HistogramSum *sum)
{
    sort_buckets(&buckets);
    Histogram *own = count_digits(division, &buckets), *all = sum(division, &buckets, own);
    for (size_t b = 0; b < buckets.count; b++) {
        Bucket part = {.all.first = buckets.items[b].all.first, .first = buckets.items[b].first};
        for (int digit = 0; digit < DIGITS; digit++) {
            part.all = (Span){part.all.first + part.all.count, all[b].of[digit]};
            part.first += part.count;
            part.count = (size_t)own[b].of[digit];
            file_bucket(division, part);
        }
    }
    free(own);
    free(all);
    LIST_FREE(&buckets);
}

Route split_keys(Exchange *exchange, int64_t total, const OrderKey *keys, size_t count)
{
    Division division = {.exchange = exchange, .total = total, .keys = keys};
    file_bucket(&division, (Bucket){{0, total}, 0, count});
    for (;; division.depth++) {
        bool has_small = exchange_any(exchange, division.small.count > 0);
        if (!has_small && division.large.count == 0)
            break;
        Buckets large = division.large, small = division.small;
        division.large = division.small = (Buckets){0};
        divide(&division, large, sum_everywhere);
        if (has_small)
            divide(&division, small, sum_at_cuts);
    }

    sort_buckets(&division.whole);
    Route route = {0};
    for (size_t b = 0; b < division.whole.count; b++) {
        const Bucket *bucket = &division.whole.items[b];
        int rank = rank_of_place(&division, bucket->all.first + bucket->all.count / 2);
        MessageRanges *ranges = &route.outgoing;
        if (ranges->count == 0 || ranges->items[ranges->count - 1].rank != rank)
            ranges_append(ranges, rank, 0);
        ranges->items[ranges->count - 1].count += bucket->count;
    }
    LIST_FREE(&division.whole);
    route_announce(exchange, &route);
    return route;
}
