/* The candidates of passes over pairs, against a loop over all particles. These move on known
 * parabolas with individual steps, so the loop needs only their order from the engine. */
#include "engine_fixture.h"
#include "scenes.h"

enum { COUNT = 700, SEED = 41, NOBODY = -1 };

/* Of the present run, by ID. */
static Sample bodies[COUNT];

static void make_particle(ParticleSet *set, size_t i)
{
    Sample body = bodies[set->id[i]];
    set->type[i] = set->id[i] % 11 == 0 ? 1 : TYPE_GAS;
    memcpy(set->position[i], body.x, sizeof body.x);
    memcpy(set->velocity[i], body.v, sizeof body.v);
}

/* The IDs that a kernel was shown for one target. */
typedef struct {
    int visits, length;
    int16_t ids[COUNT];
} Candidates;

typedef struct {
    Field id;
    int lanes;
    Candidates *of_target;
} Listing;

/* Of one rank. */
typedef struct {
    int64_t faults, neighbors, candidates, vacant_places, halo_particles;
} Tally;

typedef struct {
    Listing listing;
    const Record *record;
    Tally tally;
} Checker;

/* The global order now. */
typedef struct {
    int id_at[COUNT], place_of[COUNT]; /* NOBODY unless it is gas that is still there */
    double x[COUNT][3];                /* by ID */
    bool periodic;
} Gas;

/* Reads the group without vectors, and so can check the search of each instruction set. */
static void list_candidates(const State *state, const void *constants, const Group *group)
{
    (void)state;
    const Listing *listing = constants;
    for (int l = 0; l < group->count; l++) {
        Candidates *list = &listing->of_target[group->target[l]];
        list->visits++;
        list->length = MIN(MIN((int)group->list_length[l], group->rounds), COUNT);
        for (int round = 0; round < list->length; round++) {
            size_t offset = group->offsets[round * listing->lanes + l];
            list->ids[round] = (int16_t)group->records[offset * GATHER_UNIT + RECORD_FIELDS];
        }
    }
}

static void accelerate(const State *state, const void *constants, size_t i)
{
    (void)constants;
    Sample body = bodies[state->particles.id[i]];
    for (int axis = 0; axis < 3; axis++)
        state->particles.next_acceleration[axis][i] = (float)(body.a[axis] / unit_of(state, 1, -2));
    limit_step(&state->particles, i, (float)(body.longest_step / unit_of(state, 0, 1)), 0);
}

static void flag_leavers(const State *state, const void *constants, size_t i)
{
    (void)constants;
    if (state->time > 0.2 && state->particles.id[i] % 7 == 0)
        state->particles.flags[i] |= FLAG_REMOVE;
}

/* Collective. */
static void gather_gas(const Simulation *sim, Gas *gas)
{
    const Particles *particles = &sim->state.particles;
    for (int k = 0; k < COUNT; k++)
        gas->id_at[k] = gas->place_of[k] = NOBODY;
    for (size_t s = 0, i = 0; s < sim->domain.spans.count; s++) {
        Span span = sim->domain.spans.items[s];
        for (int64_t place = span.first; place < span.first + span.count; place++, i++)
            if (particles->type[i] == TYPE_GAS)
                gas->id_at[place] = (int)particles->id[i];
    }
    MPI_Allreduce(MPI_IN_PLACE, gas->id_at, COUNT, MPI_INT, MPI_MAX, sim->comm);
    gas->periodic = sim->header.periodic[0];
    double t = simulation_time(sim);
    for (int place = 0; place < COUNT; place++) {
        int id = gas->id_at[place];
        if (id == NOBODY)
            continue;
        Sample body = bodies[id];
        gas->place_of[id] = place;
        for (int axis = 0; axis < 3; axis++)
            gas->x[id][axis] = body.x[axis] + t * (body.v[axis] + t / 2 * body.a[axis]);
    }
}

static bool is_within_reach(const Gas *gas, Reach reach, int target, int other)
{
    double radius = MAX(bodies[target].support, reach == REACH_EITHER ? bodies[other].support : 0);
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        double apart = gas->x[target][axis] - gas->x[other][axis];
        apart -= gas->periodic ? rint(apart) : 0;
        squared += apart * apart;
    }
    return squared < radius * radius;
}

/* NULL if the list is right. It may hold other gas besides the neighbors. */
static const char *fault_of(const Gas *gas, Reach reach, int target, const Candidates *list,
                            Tally *tally)
{
    if (list->visits != 1)
        return "was not a target exactly once";
    bool is_listed[COUNT] = {0};
    for (int k = 0, last = NOBODY; k < list->length; k++) {
        int id = list->ids[k];
        if (id < 0 || id >= COUNT || gas->place_of[id] == NOBODY)
            return "has a candidate that is no gas";
        if (gas->place_of[id] <= last)
            return "has a candidate twice or out of order";
        last = gas->place_of[id];
        is_listed[id] = true;
    }
    tally->candidates += list->length;
    for (int id = 0; id < COUNT; id++) {
        if (gas->place_of[id] == NOBODY || !is_within_reach(gas, reach, target, id))
            continue;
        if (!is_listed[id])
            return "lacks a neighbor";
        tally->neighbors++;
    }
    return NULL;
}

static void check_pass(Checker *checker, Simulation *sim, const Gas *gas, Reach reach,
                       ListUse lists)
{
    const Particles *particles = &sim->state.particles;
    Listing *listing = &checker->listing;
    listing->of_target = NEW_ZEROED(Candidates, particles->count);
    launch(sim, &(Pass){.pairs = PLAIN_KERNEL(list_candidates),
                        .constants = CONSTANTS(*listing),
                        .record = checker->record,
                        .reach = reach,
                        .spares_record = true,
                        .lists = lists});
    for (size_t i = 0; i < particles->count; i++) {
        const Candidates *list = &listing->of_target[i];
        int id = (int)particles->id[i];
        const char *fault = list->visits > 0 ? "should not be a target" : NULL;
        if (particles->type[i] == TYPE_GAS && is_active(&sim->state, i))
            fault = fault_of(gas, reach, id, list, &checker->tally);
        if (fault && checker->tally.faults++ == 0)
            print_error("%s, reach %d, time %g: particle %d %s\n", isa_name(sim->isa), (int)reach,
                        simulation_time(sim), id, fault);
    }
    free(listing->of_target);
}

/* Only counts the faults, because a rank that failed alone would leave the others waiting. */
static bool check_step(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Checker *checker = self;
    Gas gas;
    gather_gas(sim, &gas);
    check_pass(checker, sim, &gas, REACH_OWN, LISTS_OWN);
    check_pass(checker, sim, &gas, REACH_EITHER, LISTS_OWN);
    /* The second takes lists that a search of a shorter reach has left. */
    const Tally searched = checker->tally;
    check_pass(checker, sim, &gas, REACH_OWN, LISTS_LEAVE);
    check_pass(checker, sim, &gas, REACH_EITHER, LISTS_TAKE);
    checker->tally.neighbors = searched.neighbors;
    checker->tally.candidates = searched.candidates;
    checker->tally.vacant_places += sim->domain.total - total_count(sim->counts);
    checker->tally.halo_particles += sim->backend->counters.halo_particles;
    return true;
}

static void plan_checker(void *self, Plan *plan)
{
    Checker *checker = self;
    checker->listing.id = plan_field(plan, (FieldRow){.name = "shown_id"});
    checker->record = plan_record(plan, &checker->listing.id, 1);
    plan->removes_particles = true;
    plan->updates_per_sort = 3;
    plan_task(plan, STAGE_GRADIENTS, "test", check_step, checker);
    plan_pass(plan, STAGE_FORCES, "test", (Pass){.each = PLAIN_KERNEL(accelerate)});
    plan_pass(plan, STAGE_KICKED, "test", (Pass){.each = PLAIN_KERNEL(flag_leavers)});
}

static const Module checker_module = {.size = sizeof(Checker), .plan = plan_checker};

/* Every neighbor has to be found once and in order. Returns the candidates per neighbor. */
static double check_run(Scene *scene, bool periodic, SearchType search, Isa isa)
{
    static const int lanes[ISA_COUNT] = {
        [ISA_AVX512] = 16, [ISA_AVX2] = 8, [ISA_PORTABLE] = 4, [ISA_DEVICE] = 1};
    for (uint64_t id = 0; id < COUNT; id++)
        bodies[id] = scene(&(Random){SEED, id, 0});
    EngineFixture run = {.module = &checker_module,
                         .make = make_particle,
                         .count = COUNT,
                         .periodic = periodic,
                         .isa = isa,
                         .search = search};
    engine_open(&run);
    /* With tiles of two leaves, the records are dropped many times in a sweep. */
    if (periodic)
        run.params.parallel.tile_particles = 2 * (int64_t)LEAF_SIZE;
    Checker *checker = run.self;
    checker->listing.lanes = lanes[isa];
    const State *state = &run.sim->state;
    for (size_t i = 0; i < state->particles.count; i++) {
        uint64_t id = state->particles.id[i];
        float_column(state, checker->listing.id, 0)[i] = (float)id;
        state->particles.support[i] = (float)(bodies[id].support / unit_of(state, 1, 0));
    }
    engine_start(run.sim);
    while (engine_step(run.sim))
        continue;
    const Tally tally = checker->tally;
    engine_close(&run);

    MPI_Comm comm = MPI_COMM_WORLD;
    assert_int_equal(comm_sum(comm, tally.faults), 0);
    /* The run has met what it is meant to test. */
    int64_t neighbors = comm_sum(comm, tally.neighbors);
    assert_true(neighbors > 10 * COUNT);
    assert_true(tally.vacant_places > 0);
    assert_true(comm_any(comm, tally.halo_particles > 0) == (comm_size(comm) > 1));
    return (double)comm_sum(comm, tally.candidates) / (double)neighbors;
}

/* Without the bound, a search that returned all gas would pass. */
static void check_both_boxes(Scene *scene, SearchType search, Isa isa)
{
    assert_near(check_run(scene, false, search, isa), 1, 0.5);
    assert_near(check_run(scene, true, search, isa), 1, 0.5);
}

static void neighbors_are_found_across_a_contrast_of_supports(void **state)
{
    (void)state;
    for (int isa = 0; isa < ISA_COUNT; isa++)
        if (isa_is_supported((Isa)isa))
            check_both_boxes(clump_in_thin_gas, SEARCH_TREE, (Isa)isa);
    check_both_boxes(clump_in_thin_gas, SEARCH_LINKED_LIST, isa_widest());
}

static void neighbors_are_found_where_they_have_drifted_in_their_sleep(void **state)
{
    (void)state;
    check_both_boxes(crossing_clouds, SEARCH_TREE, isa_widest());
    check_both_boxes(crossing_clouds, SEARCH_LINKED_LIST, isa_widest());
}

static void neighbors_are_found_nearly_half_a_periodic_box_away(void **state)
{
    (void)state;
    check_run(wide_supports, true, SEARCH_TREE, isa_widest());
}

static void a_gpu_finds_them_in_all_those_scenes(void **state)
{
    (void)state;
    check_both_boxes(clump_in_thin_gas, SEARCH_TREE, ISA_DEVICE);
    check_both_boxes(crossing_clouds, SEARCH_TREE, ISA_DEVICE);
    check_run(wide_supports, true, SEARCH_TREE, ISA_DEVICE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbors_are_found_across_a_contrast_of_supports),
        cmocka_unit_test(neighbors_are_found_where_they_have_drifted_in_their_sleep),
        cmocka_unit_test(neighbors_are_found_nearly_half_a_periodic_box_away),
        cmocka_unit_test(a_gpu_finds_them_in_all_those_scenes),
    };
    RUN_WITH_MPI(tests);
}
