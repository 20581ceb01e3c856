/* Which rank owns which part of the global order, and how particles get there. */
#ifndef ASPHODEL_DOMAIN_DOMAIN_H
#define ASPHODEL_DOMAIN_DOMAIN_H

#include "base/exchange.h"
#include "particles/columns.h"
#include "particles/motion.h"

/* Consecutive leaves of the global order, up to the next segment's first. */
typedef struct {
    int64_t first_leaf;
    int64_t local_leaf; /* where its owner keeps the first */
    int rank;
} Segment;

typedef LIST_OF(Segment) Segments;

typedef struct {
    Exchange exchange;
    const Columns *columns;
    int64_t total; /* places in the global order, with those of removed particles */
    /* The same on every rank. None is empty, and one more item after the last marks the end. */
    Segments segments;
    LIST_OF(Span) spans; /* the places of this rank's particles in the global order */
} Domain;

/* Collective. This rank holds `count` particles, which come after those of the lower ranks. They
 * are not yet where they belong: call domain_sort or domain_adopt. */
Domain domain_create(MPI_Comm comm, size_t message_bytes, const Columns *columns, size_t count);
void domain_free(Domain *domain);

static inline int64_t domain_leaf_count(const Domain *domain)
{
    return (domain->total + LEAF_SIZE - 1) / LEAF_SIZE;
}

const Segment *domain_segment_of(const Domain *domain, int64_t leaf);

/* Of a local particle, in the global order. */
int64_t domain_place_of(const Domain *domain, size_t index);

/* Where this rank keeps the leaves of its s-th span. */
static inline Span domain_local_leaves(const Domain *domain, size_t s)
{
    const Segment *segment = domain_segment_of(domain, domain->spans.items[s].first / LEAF_SIZE);
    return (Span){segment->local_leaf, segment[1].first_leaf - segment->first_leaf};
}

/* One of the ranks that own the segments from `first` to `last`. Each rank is given another, in
 * turn, so that those who ask about a stretch of the order do not all ask the same. */
static inline int domain_contact(const Domain *domain, const Segment *first, const Segment *last)
{
    return first[domain->exchange.rank % (last - first + 1)].rank;
}

/* The index, on the rank that owns it, of the particle at `place` in the global order. */
static inline size_t segment_local_index(const Segment *segment, int64_t place)
{
    return (size_t)(place + (segment->local_leaf - segment->first_leaf) * LEAF_SIZE);
}

/* One segment for each rank, all of the same length. */
Segments domain_equal_segments(const Domain *domain);

/* Collective. Takes over `segments`, whose local_leaf need not be set and which may be empty or
 * lack the end mark, and moves the particles to their new owners. */
void domain_adopt(Domain *domain, Particles *particles, Segments segments);

/* Collective. Gives the order `total` places, moves particle i to places[i] or drops it if that is
 * beyond them, and frees `places`. */
void domain_migrate(Domain *domain, Particles *particles, int64_t *places, int64_t total);

/* The parts of domain_migrate, for columns that are kept elsewhere. The first gives the order
 * `total` places, and returns how many are this rank's. */
size_t domain_resize(Domain *domain, int64_t total);

typedef struct {
    IndexList stay_from, stay_to;
    Route route;
    uint32_t *leave_from, *arrive_to; /* in the order of the route's buffers */
} Migration;

/* Collective. */
Migration migration_plan(Domain *domain, const int64_t *places, size_t count);
void migration_free(Migration *plan);

/* Collective. Gives places at the end of the order to this rank's last `count` particles, which are
 * new. domain_sort has to follow. */
void domain_extend(Domain *domain, size_t count);

/* Collective. For each of the ascending local `indices`, how many particles of all ranks' lists
 * come before it in the global order. Returns a new block. */
int64_t *domain_enumerate(Domain *domain, const IndexList *indices);

/* Collective. Puts the particles into the order of their present positions, along that `turn` of
 * the Hilbert curve, and drops the removed ones. At least one must be left. */
void domain_sort(Domain *domain, State *state, uint64_t turn);

#endif
