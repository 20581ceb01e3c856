/* Where the particles of a leaf are now. To keep that for all leaves would take 32 bytes a
 * particle. But leaves that follow each other open nearly the same ones, so each thread keeps only
 * those that it has last used. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_POINTS_H
#define ASPHODEL_PHYSICS_GRAVITY_POINTS_H

#include "physics/gravity/moments.h"

typedef struct {
    _Alignas(CACHE_LINE) uint32_t cell[3][LEAF_SIZE];
    float fraction[3][LEAF_SIZE];
    float mass[LEAF_SIZE], softening[LEAF_SIZE];
} MassPoints;

typedef void LeafPlacer(const State *state, const Softening *softening, size_t leaf,
                        MassPoints *points);

enum { CACHED_LEAVES = 1024 };

/* Its tags start as zero. */
typedef struct {
    MassPoints points[CACHED_LEAVES];
    uint64_t tags[CACHED_LEAVES];
} PointCache;

/* One thread's. The local leaves are numbered first, and then the imported ones. */
typedef struct {
    const State *state;
    const Softening *softening;
    LeafPlacer *place;
    PointCache *cache;
    uint64_t stamp; /* positive, and another whenever the particles have moved */
    size_t local;
    const MassPoints *imported;
} PointSupply;

/* They hold until the thread's next call. */
static inline const MassPoints *points_of_leaf(const PointSupply *supply, uint32_t leaf)
{
    if (leaf >= supply->local)
        return &supply->imported[leaf - supply->local];
    PointCache *cache = supply->cache;
    uint32_t slot = leaf % CACHED_LEAVES;
    uint64_t tag = supply->stamp * (MOST_PARTICLES_PER_RANK / LEAF_SIZE) + leaf;
    if (cache->tags[slot] != tag)
        supply->place(supply->state, supply->softening, leaf, &cache->points[slot]);
    cache->tags[slot] = tag;
    return &cache->points[slot];
}

#endif
