/* What a rank receives must not follow the size of the run. The first rank has one segment, and the
 * others take turns at the rest, so that they stand in for any number of ranks. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "backend/territories.h"
#include "base/random.h"
#include "physics/gravity/mass_tree.h"
#include "run_with_mpi.h"

/* From FEW to MANY segments, the depth of a tree doubles, and what goes to all grows 64-fold. */
enum { FEW = 64, MANY = FEW * FEW, OWN_SEGMENT = 27, SEED = 5 };

typedef struct {
    Columns columns;
    State state;
    Domain domain;
} Run;

static int owner_of(int segment)
{
    int others = comm_size(MPI_COMM_WORLD) - 1;
    return segment == OWN_SEGMENT || others == 0 ? 0 : 1 + segment % others;
}

/* Each segment is a leaf. The particles depend on their places alone. */
static void run_open(Run *run, MPI_Comm comm, int leaves)
{
    *run = (Run){.state.box = {3, {true, true, true}, {1, 1, 1}, .range = {1, 1, 1}}};
    Particles *particles = &run->state.particles;
    Span share = comm_share(comm, leaves * LEAF_SIZE);
    columns_add_core(&run->columns, false);
    particles_allocate(particles, &run->columns, (size_t)share.count);
    for (size_t i = 0; i < particles->count; i++) {
        Random random = {SEED, (uint64_t)share.first + i, 0};
        particles->type[i] = 1;
        particles->mass[i] = (float)random_uniform(&random);
        for (int axis = 0; axis < 3; axis++)
            particles->position[axis][i] = random_bits(&random) / 4;
    }
    run->domain = domain_create(comm, 1 << 20, &run->columns, particles->count);
    Segments segments = {0};
    for (int s = 0; s < leaves; s++)
        LIST_APPEND(&segments, (Segment){.first_leaf = s, .rank = owner_of(s) % comm_size(comm)});
    domain_adopt(&run->domain, particles, segments);
    *comm_traffic() = (Traffic){0};
}

static void run_close(Run *run)
{
    domain_free(&run->domain);
    particles_free(&run->state.particles, &run->columns);
    LIST_FREE(&run->columns.list);
}

/* Collective. `bytes` counts what the first rank receives for a run of that many leaves. */
static void assert_follows_the_depth(int64_t (*bytes)(int leaves))
{
    bool is_first = comm_rank(MPI_COMM_WORLD) == 0;
    int64_t few = comm_sum(MPI_COMM_WORLD, is_first * bytes(FEW));
    int64_t many = comm_sum(MPI_COMM_WORLD, is_first * bytes(MANY));
    assert_true((few > 0) == (comm_size(MPI_COMM_WORLD) > 1));
    assert_true(many <= 3 * few);
}

/* Sets `bytes` to those of a step's update. */
static Moments root_moments(MPI_Comm comm, int leaves, int64_t *bytes)
{
    Run run;
    run_open(&run, comm, leaves);
    MassTree tree = {.domain = &run.domain, .state = &run.state};
    mass_tree_build(&tree);
    IndexList all = {0};
    for (uint32_t leaf = 0; leaf < tree.leaf_nodes.count; leaf++)
        LIST_APPEND(&all, leaf);
    *comm_traffic() = (Traffic){0};
    mass_tree_update(&tree, &all);
    *bytes = comm_traffic()->bytes;
    Moments root = tree.moments[NODE_ROOT];
    LIST_FREE(&all);
    mass_tree_free(&tree);
    run_close(&run);
    return root;
}

static int64_t bytes_for_moments(int leaves)
{
    int64_t bytes, none;
    Moments shared = root_moments(MPI_COMM_WORLD, leaves, &bytes);
    Moments alone = root_moments(MPI_COMM_SELF, leaves, &none);
    bool differ = shared.mass != alone.mass || shared.position[0] != alone.position[0] ||
                  shared.radius != alone.radius;
    assert_false(comm_any(MPI_COMM_WORLD, differ));
    return bytes;
}

static void the_top_of_the_gravity_tree_costs_a_rank_its_depth(void **state)
{
    (void)state;
    assert_follows_the_depth(bytes_for_moments);
}

/* The segments lie in a row, and each reaches its two neighbors. */
static Territory in_a_row(uint32_t segment, float room)
{
    const float side = 1 << 16;
    return (Territory){
        {{segment << 16}, {side / 2 + room, room, room}, {0.75F * side + room, room, room}},
        segment,
        segment + 1};
}

static int64_t bytes_for_territories(int leaves)
{
    Run run;
    run_open(&run, MPI_COMM_WORLD, leaves);
    const Segments *segments = &run.domain.segments;
    Territories territories = {0};
    for (uint32_t s = 0; s < segments->count; s++)
        if (segments->items[s].rank == run.domain.exchange.rank)
            LIST_APPEND(&territories, in_a_row(s, 100));
    territories_complete(&run.domain, &territories);
    int64_t bytes = comm_traffic()->bytes, faults = 0;

    int covered[MANY] = {0};
    for (const Territory *t = territories.items; t < territories.items + territories.count; t++)
        for (uint32_t s = t->first; s < t->end; s++) {
            Bounds gas = in_a_row(s, 0).bounds;
            bool is_next_to_own =
                segments->items[s + 1].rank == run.domain.exchange.rank ||
                (s > 0 && segments->items[s - 1].rank == run.domain.exchange.rank);
            faults +=
                !bounds_contain(&t->bounds, &gas) || (is_next_to_own && t->end > t->first + 1);
            covered[s]++;
        }
    for (size_t s = 0; s < segments->count; s++)
        faults += covered[s] != 1;
    LIST_FREE(&territories);
    run_close(&run);
    assert_int_equal(comm_sum(MPI_COMM_WORLD, faults), 0);
    return bytes;
}

static void territories_cover_all_gas_and_cost_a_rank_their_depth(void **state)
{
    (void)state;
    assert_follows_the_depth(bytes_for_territories);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_top_of_the_gravity_tree_costs_a_rank_its_depth),
        cmocka_unit_test(territories_cover_all_gas_and_cost_a_rank_their_depth)};
    RUN_WITH_MPI(tests);
}
