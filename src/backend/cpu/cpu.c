#include "backend/cpu/cpu.h"

#include <omp.h>

#include "backend/cpu/images.h"
#include "backend/cpu/sleepers.h"
#include "backend/cpu/sweep.h"
#include "backend/reach.h"

/* Below this many particles, starting threads costs more than it saves. */
enum { WORTH_THREADS = 512 };

typedef struct {
    Backend backend;
    const Params *params;
    State *state;
    Neighborhood neighborhood;
} Cpu;

static Neighborhood *neighborhood_of(const Backend *backend)
{
    return &((Cpu *)backend)->neighborhood;
}

static void release(Backend *backend)
{
    neighborhood_release(neighborhood_of(backend));
}

static void sort(Backend *backend, uint64_t turn)
{
    domain_sort(neighborhood_of(backend)->domain, ((Cpu *)backend)->state, turn);
}

static void rebuild(Backend *backend)
{
    const Params *params = ((Cpu *)backend)->params;
    Neighborhood *neighborhood = neighborhood_of(backend);
    double unit = neighborhood->state->box.scales.length;
    neighborhood->verlet.settings =
        (VerletSettings){params->neighbor_search.type == SEARCH_LINKED_LIST,
                         (float)(params->neighbor_search.cell_size / unit),
                         (float)(params->neighbor_search.verlet_skin / unit),
                         (float)(params->neighbor_search.rebuild_displacement / unit)};
    neighborhood->tile_leaves = leaves_for((size_t)params->parallel.tile_particles);
    neighborhood_rebuild(neighborhood);
}

static void refit(Backend *backend, const IndexList *leaves)
{
    neighborhood_refit(neighborhood_of(backend), leaves);
}

static void invalidate(Backend *backend, const IndexList *leaves)
{
    neighborhood_invalidate(neighborhood_of(backend), leaves);
}

static int64_t next_tick(const Backend *backend)
{
    return tree_next_tick(&neighborhood_of(backend)->tree);
}

static void due_leaves(const Backend *backend, IndexList *leaves)
{
    const Neighborhood *neighborhood = neighborhood_of(backend);
    tree_due_leaves(&neighborhood->tree, neighborhood->state->clock.now, leaves);
}

static void leaves_near(const Backend *backend, const uint64_t place[3], double radius,
                        IndexList *leaves)
{
    const Neighborhood *neighborhood = neighborhood_of(backend);
    const Probe cube = probe_of_cube(&neighborhood->state->box, place, radius);
    tree_leaves_near(&neighborhood->tree, cube.center, cube.half, neighborhood->state->clock.now,
                     leaves);
}

static void list_active(const Backend *backend, Active *active)
{
    const State *state = neighborhood_of(backend)->state;
    const Particles *particles = &state->particles;
    LIST_RESERVE(&active->all, active->leaves.count * LEAF_SIZE);
    uint32_t *all = active->all.items;
    size_t count = 0;
    for (size_t k = 0; k < active->leaves.count; k++) {
        uint32_t first = active->leaves.items[k] * LEAF_SIZE;
        for (uint32_t i = first; i < MIN(first + LEAF_SIZE, particles->count); i++) {
            all[count] = i;
            count += is_active(state, i);
        }
    }
    active->all.count = count;
    active->some_gas.count = 0;
    for (size_t k = 0; k < count && !active->only_gas; k++)
        if (particles->type[all[k]] == TYPE_GAS)
            LIST_APPEND(&active->some_gas, all[k]);
}

typedef struct {
    PairKernel *kernel;
    const State *state;
    const void *constants;
} PairCall;

static void call_pair_kernel(const void *context, const Group *group)
{
    const PairCall *call = context;
    call->kernel(call->state, call->constants, group);
}

static void run_in_runs(RunKernel *kernel, const State *state, const void *constants,
                        const IndexList *targets)
{
    const uint32_t *items = targets->items;
#pragma omp parallel for if (targets->count > WORTH_THREADS)
    for (size_t start = 0; start < targets->count; start += LONGEST_RUN) {
        const size_t stop = MIN(start + LONGEST_RUN, targets->count);
        for (size_t first = start, end; first < stop; first = end) {
            end = items[stop - 1] - items[first] == stop - 1 - first ? stop : first + 1;
            while (end < stop && items[end] == items[end - 1] + 1)
                end++;
            kernel(state, constants, items[first], end - first);
        }
    }
}

static void run_on_all(const Pass *pass, Isa isa, const State *state)
{
    const size_t count = state->particles.count;
#pragma omp parallel for if (count > WORTH_THREADS)
    for (size_t first = 0; first < count; first += LONGEST_RUN)
        pass->runs[isa](state, pass->constants.data, first, MIN(count - first, LONGEST_RUN));
}

static void run(Backend *backend, const Pass *pass, const IndexList *targets)
{
    Neighborhood *neighborhood = neighborhood_of(backend);
    const State *state = neighborhood->state;
    ParticleKernel *each = pass->each[neighborhood->isa];
    if (!targets) {
        run_on_all(pass, neighborhood->isa, state);
    } else if (each) {
#pragma omp parallel for if (targets->count > WORTH_THREADS)
        for (size_t k = 0; k < targets->count; k++)
            each(state, pass->constants.data, targets->items[k]);
    } else if (pass->runs[neighborhood->isa]) {
        run_in_runs(pass->runs[neighborhood->isa], state, pass->constants.data, targets);
    } else if (state->mirrors.count > 0 && !pass->skips_images) {
        sweep_with_images(neighborhood, pass, targets);
    } else {
        PairCall call = {pass->pairs[neighborhood->isa], state, pass->constants.data};
        sweep_pairs(neighborhood, pass, targets, call_pair_kernel, &call);
    }
}

static unsigned select_by_flags(Backend *backend, const IndexList *targets, unsigned flags,
                                IndexList *chosen)
{
    const uint16_t *of_particle = neighborhood_of(backend)->state->particles.flags;
    unsigned seen = 0;
#pragma omp parallel for reduction(| : seen) if (targets->count > 16 * WORTH_THREADS)
    for (size_t k = 0; k < targets->count; k++)
        seen |= of_particle[targets->items[k]];
    chosen->count = 0;
    for (size_t k = 0; (seen & flags) && k < targets->count; k++)
        if (of_particle[targets->items[k]] & flags)
            LIST_APPEND(chosen, targets->items[k]);
    return seen;
}

static double sum_work(const Backend *backend, const IndexList *targets)
{
    const float *work = neighborhood_of(backend)->state->particles.work;
    double sum = 0;
#pragma omp parallel for reduction(+ : sum) if (targets->count > 16 * WORTH_THREADS)
    for (size_t k = 0; k < targets->count; k++)
        sum += work[targets->items[k]];
    return sum;
}

static float least_step_limit(const Backend *backend)
{
    const Particles *particles = &neighborhood_of(backend)->state->particles;
    float limit = INFINITY;
    for (size_t i = 0; i < particles->count; i++)
        limit = MIN(limit, particles->step_limit[i]);
    return limit;
}

static Occupied occupied(const Backend *backend)
{
    return occupied_by(neighborhood_of(backend)->state, 0, 1);
}

static void find_sleepers(Backend *backend, const Record *record, const IndexList *wakers,
                          int64_t ratio, WakeRequests *requests)
{
    static GroupWork *const work[ISA_COUNT] = {ISA_COPIES(list_sleepers)};
    Neighborhood *neighborhood = neighborhood_of(backend);
    int threads = omp_get_max_threads();
    SleeperSweep sweep = {neighborhood, ratio, NEW_ZEROED(WakeRequests, threads)};
    const Pass pass = {.record = record, .reach = REACH_EITHER, .spares_record = true};
    sweep_pairs(neighborhood, &pass, wakers, work[neighborhood->isa], &sweep);
    for (WakeRequests *list = sweep.requests; list < sweep.requests + threads; list++) {
        for (size_t k = 0; k < list->count; k++)
            LIST_APPEND(requests, list->items[k]);
        LIST_FREE(list);
    }
    free(sweep.requests);
}

static void wake(Backend *backend, const WakeRequests *requests, IndexList *woken)
{
    int64_t *step_end = neighborhood_of(backend)->state->particles.step_end;
    for (size_t k = 0; k < requests->count; k++) {
        const WakeRequest *request = &requests->items[k];
        if (step_end[request->index] <= request->tick)
            continue;
        step_end[request->index] = request->tick;
        LIST_APPEND(woken, request->index);
    }
}

static void free_backend(Backend *backend)
{
    release(backend);
    free(backend);
}

Backend *cpu_backend_create(MPI_Comm comm, const Params *params, Isa isa, Domain *domain,
                            State *state)
{
    (void)comm;
    Cpu *cpu = NEW_ZEROED(Cpu, 1);
    cpu->backend = (Backend){.release = release,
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
                             .free = free_backend};
    cpu->params = params;
    cpu->state = state;
    cpu->neighborhood = neighborhood_create(domain, state, isa, &cpu->backend.counters);
    return &cpu->backend;
}
