/* Where passes run. A back end owns the neighbor tree, the records and the halos, and the engine
 * reaches them only through these operations. One for a GPU also keeps the particles: see
 * engine/fetch.h. */
#ifndef ASPHODEL_ENGINE_BACKEND_H
#define ASPHODEL_ENGINE_BACKEND_H

#include "domain/domain.h"
#include "engine/pass.h"
#include "params/params.h"
#include "particles/occupied.h"

/* The particle at `index` on `rank` has to be updated by `tick`. */
typedef struct {
    int64_t tick;
    uint32_t index;
    int rank;
} WakeRequest;

typedef LIST_OF(WakeRequest) WakeRequests;

/* The particles whose step ends now. */
typedef struct {
    IndexList all, leaves;
    IndexList some_gas; /* unused if all particles are gas */
    bool only_gas;
} Active;

static inline const IndexList *active_gas(const Active *active)
{
    return active->only_gas ? &active->all : &active->some_gas;
}

/* Ends the run unless 32-bit offsets can reach so many records. */
static inline void records_check_count(size_t count, size_t floats)
{
    if (count * floats / GATHER_UNIT > UINT32_MAX)
        error_abort("one rank needs %zu particles as neighbors, too many to index; use more ranks",
                    count);
}

/* Running totals, which the engine takes and resets. */
typedef struct {
    int64_t pairs, pair_lanes, halo_particles, list_builds;
    double halo_seconds;
} BackendCounters;

typedef enum { TO_READ, TO_CHANGE } Access;

/* See backend/gpu/device.h. */
typedef struct Device Device;

/* The first member of a back end's own struct. */
typedef struct Backend Backend;
struct Backend {
    /* Gives back the memory that follows the particles, as before they migrate. */
    void (*release)(Backend *backend);
    /* NULL if it works on the host's columns. Otherwise makes those hold for some leaves, or for
     * all if that is NULL, until a pass, a waking or a sort. */
    void (*lend)(Backend *backend, const IndexList *leaves, Access access);
    /* NULL likewise. The host will change no more of what it has, and so sends it only once. */
    void (*end_changes)(Backend *backend);
    /* NULL likewise. Returns `width` values for each local leaf, in a new block. */
    double *(*read_leaves)(Backend *backend, LeafKernel *kernel, Constants constants, size_t width);
    /* Collective. As domain_sort. */
    void (*sort)(Backend *backend, uint64_t turn);
    /* Builds the tree: after a migration, or a change of the box or the tick. */
    void (*rebuild)(Backend *backend);
    /* After a change to the steps in these leaves, or when a support has outgrown its margin. */
    void (*refit)(Backend *backend, const IndexList *leaves);
    /* The records of these leaves, or of all for NULL, have to be packed again. */
    void (*invalidate)(Backend *backend, const IndexList *leaves);

    /* The earliest end of a step on this rank, and the leaves in which one ends now. */
    int64_t (*next_tick)(const Backend *backend);
    void (*due_leaves)(const Backend *backend, IndexList *leaves);
    /* Appends at least the local leaves with gas within `radius` of a place, in internal units. */
    void (*leaves_near)(const Backend *backend, const uint64_t place[3], double radius,
                        IndexList *leaves);
    /* Fills the lists of particles from `leaves` and `only_gas`. */
    void (*list_active)(const Backend *backend, Active *active);

    /* Collective for a pass over pairs. One over runs takes NULL for all local particles. */
    void (*run)(Backend *backend, const Pass *pass, const IndexList *targets);
    /* Sets `chosen` to the targets that have any of `flags`, in order. Returns all flags seen. */
    unsigned (*select)(Backend *backend, const IndexList *targets, unsigned flags,
                       IndexList *chosen);
    double (*sum_work)(const Backend *backend, const IndexList *targets);
    /* Of all local particles. */
    float (*least_step_limit)(const Backend *backend);
    Occupied (*occupied)(const Backend *backend);
    /* Collective. Appends a request for each neighbor of `wakers` whose step may end after their
     * wake_tick. Any `record` will do. */
    void (*find_sleepers)(Backend *backend, const Record *record, const IndexList *wakers,
                          int64_t ratio, WakeRequests *requests);
    /* Carries out requests for this rank, and appends the particles whose steps end sooner now. */
    void (*wake)(Backend *backend, const WakeRequests *requests, IndexList *woken);

    void (*free)(Backend *backend);
    Device *device; /* NULL on the CPU */
    BackendCounters counters;
};

/* Collective. What the arguments point to outlives the result, and need not be filled yet. */
typedef Backend *BackendFactory(MPI_Comm comm, const Params *params, Isa isa, Domain *domain,
                                State *state);

#endif
