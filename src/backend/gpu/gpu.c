#include "backend/gpu/gpu.h"

#include "backend/gpu/program.h"
#include "backend/gpu/sort.h"
#include "backend/gpu/survey.h"
#include "backend/gpu/sweep.h"
#include "params/read.h"

/* The long lists of one launch hold this many candidates for each of parallel.tile_particles. */
enum { LONG_ENTRIES_EACH = 32 };

/* A list of the host, and its copy. */
typedef struct {
    const IndexList *original;
    Selection selection;
    IndexList room;
} ListCopy;

/* Most passes are over one of the first two. */
enum { COPY_OF_ACTIVE, COPY_OF_ACTIVE_GAS, COPY_OF_OTHER, LIST_COPIES };

typedef struct {
    Backend backend;
    const Params *params;
    DeviceNeighborhood near;
    ListCopy copies[LIST_COPIES];
} Gpu;

static DeviceNeighborhood *near_of(const Backend *backend)
{
    return &((Gpu *)backend)->near;
}

/* For kernels that only read particles. */
static Device *refreshed(const Backend *backend)
{
    device_refresh_particles(backend->device);
    return backend->device;
}

static Device *taken(const Backend *backend)
{
    device_take_particles(backend->device);
    return backend->device;
}

static Selection copy_list(const Backend *backend, int which, const IndexList *list)
{
    ListCopy *copy = &((Gpu *)backend)->copies[which];
    copy->original = list;
    return copy->selection = device_select(backend->device, list, &copy->room);
}

static Selection selection_of(const Backend *backend, const IndexList *targets)
{
    if (!targets)
        return (Selection){.count = backend->device->particles.count};
    const ListCopy *copies = ((const Gpu *)backend)->copies;
    for (const ListCopy *copy = copies; copy < copies + COPY_OF_OTHER; copy++)
        if (copy->original == targets && copy->selection.count == targets->count)
            return copy->selection;
    return copy_list(backend, COPY_OF_OTHER, targets);
}

static void release(Backend *backend)
{
    device_neighborhood_release(near_of(backend));
    DEVICE_FREE(backend->device, &backend->device->transit);
    device_vacate_particles(backend->device);
}

static void lend(Backend *backend, const IndexList *leaves, Access access)
{
    device_lend_particles(backend->device, leaves, access);
}

static void end_changes(Backend *backend)
{
    backend->device->loan.changes_have_ended = true;
}

static double *read_leaves(Backend *backend, LeafKernel *kernel, Constants constants, size_t width)
{
    return device_read_leaves(refreshed(backend), kernel, constants, width);
}

static void sort(Backend *backend, uint64_t turn)
{
    device_sort(taken(backend), turn);
}

static void rebuild(Backend *backend)
{
    refreshed(backend);
    near_of(backend)->long_entries =
        LONG_ENTRIES_EACH * (size_t)((Gpu *)backend)->params->parallel.tile_particles;
    device_neighborhood_rebuild(near_of(backend));
}

static void refit(Backend *backend, const IndexList *leaves)
{
    if (leaves->count > 0)
        device_tree_refit(refreshed(backend), &near_of(backend)->tree, leaves);
}

static void invalidate(Backend *backend, const IndexList *leaves)
{
    device_neighborhood_invalidate(near_of(backend), leaves);
}

static int64_t next_tick(const Backend *backend)
{
    return device_tree_next_tick(backend->device, &near_of(backend)->tree);
}

static void due_leaves(const Backend *backend, IndexList *leaves)
{
    device_tree_due_leaves(backend->device, &near_of(backend)->tree, leaves);
}

static void leaves_near(const Backend *backend, const uint64_t place[3], double radius,
                        IndexList *leaves)
{
    const State *state = backend->device->host;
    const Probe cube = probe_of_cube(&state->box, place, radius);
    const SearchRule rule = search_rule(state, REACH_OWN);
    device_tree_reach(backend->device, &near_of(backend)->tree, &rule, &cube,
                      &(MessageRanges){&(MessageRange){.count = 1}, 1, 1}, leaves);
}

static void list_active(const Backend *backend, Active *active)
{
    device_list_active(refreshed(backend), active);
    copy_list(backend, COPY_OF_ACTIVE, &active->all);
    copy_list(backend, COPY_OF_ACTIVE_GAS, &active->some_gas);
}

static void run(Backend *backend, const Pass *pass, const IndexList *targets)
{
    Device *device = taken(backend);
    const Selection selection = selection_of(backend, targets);
    if (pass->each[ISA_DEVICE])
        device_launch(device, carry_ParticleKernel, (AnyKernel *)pass->each[ISA_DEVICE],
                      pass->constants, CONSTANTS(selection), selection.count);
    else if (pass->runs[ISA_DEVICE])
        device_launch(device, carry_RunKernel, (AnyKernel *)pass->runs[ISA_DEVICE], pass->constants,
                      CONSTANTS(selection), selection.count);
    else
        device_sweep(near_of(backend), pass, selection);
}

static unsigned select_by_flags(Backend *backend, const IndexList *targets, unsigned flags,
                                IndexList *chosen)
{
    return device_select_flagged(refreshed(backend), targets, selection_of(backend, targets), flags,
                                 chosen);
}

static double sum_work(const Backend *backend, const IndexList *targets)
{
    return device_sum_work(refreshed(backend), selection_of(backend, targets));
}

static float least_step_limit(const Backend *backend)
{
    return device_least_step_limit(refreshed(backend));
}

static Occupied occupied(const Backend *backend)
{
    return device_occupied(refreshed(backend));
}

static void find_sleepers(Backend *backend, const Record *record, const IndexList *wakers,
                          int64_t ratio, WakeRequests *requests)
{
    refreshed(backend);
    device_find_sleepers(near_of(backend), record, selection_of(backend, wakers), ratio, requests);
}

static void wake(Backend *backend, const WakeRequests *requests, IndexList *woken)
{
    taken(backend);
    device_wake(near_of(backend), requests, woken);
}

static void free_backend(Backend *backend)
{
    release(backend);
    device_free(backend->device);
    free(backend);
}

Backend *gpu_backend_create(MPI_Comm comm, const Params *params, Isa isa, Domain *domain,
                            State *state)
{
    Gpu *gpu = NEW_ZEROED(Gpu, 1);
    Driver *driver = params->parallel.device == DEVICE_GPU ? cuda_open(comm) : emulated_open();
    gpu->backend = (Backend){.release = release,
                             .lend = lend,
                             .end_changes = end_changes,
                             .read_leaves = read_leaves,
                             .sort = sort,
                             .rebuild = rebuild,
                             .refit = refit,
                             .invalidate = invalidate,
                             .next_tick = next_tick,
                             .due_leaves = due_leaves,
                             .leaves_near = leaves_near,
                             .list_active = list_active,
                             .run = run,
                             .select = select_by_flags,
                             .sum_work = sum_work,
                             .least_step_limit = least_step_limit,
                             .occupied = occupied,
                             .find_sleepers = find_sleepers,
                             .wake = wake,
                             .free = free_backend,
                             .device = device_create(driver, domain, state)};
    gpu->params = params;
    gpu->near = (DeviceNeighborhood){.device = gpu->backend.device,
                                     .counters = &gpu->backend.counters,
                                     .search = ISA_PICK(isa, search)};
    return &gpu->backend;
}

bool gpu_check(const Params *params, Error *error)
{
#ifdef __x86_64__
    if (params->parallel.device == DEVICE_EMULATED && !isa_is_supported(ISA_AVX2))
        return params_refuse(params, "parallel.device", error,
                             "this processor has no avx2, which parallel.device: emulated needs");
#endif
    return params->neighbor_search.type == SEARCH_TREE ||
           params_refuse(params, "neighbor_search.type", error,
                         "a GPU has no neighbor_search.type: linked_list; use tree, which gives "
                         "the same result, or parallel.device: cpu");
}

bool gpu_check_cards(MPI_Comm comm, const Params *params, Error *error)
{
    Error cause = {0};
    return params->parallel.device != DEVICE_GPU || cuda_check(comm, &cause) ||
           params_refuse(params, "parallel.device", error, "parallel.device is gpu, but %s",
                         cause.message);
}

bool gpu_is_built(void)
{
    return gpu_program.text != NULL;
}

const char *gpu_name(const Backend *backend)
{
    return backend->device->driver->name;
}
