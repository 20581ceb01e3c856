/* The moments of the gravity tree against direct sums over particles on known parabolas. */
#include "base/random.h"
#include "particles/columns.h"
#include "physics/gravity/moments.h"
#include "problem_fixture.h"

/* The last leaf is not full. All updates are over by LAST_UPDATE, and no step ends before LATER. */
enum { LEAVES = 7, COUNT = LEAVES * LEAF_SIZE - 5, SEED = 29, LAST_UPDATE = 100, LATER = 400 };

static const double tick = 1.0 / 256;

static const Softening softening = {.of_type = {9, 0.02F, 0.03F}, .adaptive = true};

typedef struct {
    double mass, x[3], v[3], a[3];
} PointMass;

/* Around a corner of a periodic box. */
typedef struct {
    PointMass bodies[COUNT]; /* at time 0 */
    Columns columns;
    State state;
} Cloud;

static PointMass body_at(PointMass body, int64_t when)
{
    double t = (double)when * tick;
    for (int axis = 0; axis < 3; axis++) {
        body.x[axis] += t * (body.v[axis] + t / 2 * body.a[axis]);
        body.v[axis] += t * body.a[axis];
    }
    return body;
}

/* Accelerations differ by about `tide`. Each particle was last updated at a tick of its own. */
static void cloud_open(Cloud *cloud, double tide)
{
    *cloud = (Cloud){.state = {.box = {3, {true, true, true}, {1, 1, 1}, .range = {40, 50, 60}},
                               .clock = {LAST_UPDATE, tick}}};
    Particles *particles = &cloud->state.particles;
    columns_add_core(&cloud->columns, true);
    particles_allocate(particles, &cloud->columns, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        Random random = {SEED, i, 0};
        size_t leaf = i / LEAF_SIZE;
        PointMass *body = &cloud->bodies[i];
        body->mass = particles->mass[i] = (float)exp(random_normal(&random));
        for (int axis = 0; axis < 3; axis++) {
            body->x[axis] = 0.2 * random_normal(&random) + 0.3 * ((double)leaf - 3) * (axis - 1);
            body->v[axis] = 0.1 * random_normal(&random) + 0.2 * axis;
            body->a[axis] = particles->acceleration[axis][i] =
                (float)(tide * random_normal(&random) + 0.3 - 0.25 * axis);
        }
        particles->type[i] = (uint8_t)(i % 3);
        particles->support[i] = (float)(0.05 * random_uniform(&random));
        particles->step_begin[i] = (int64_t)(random_bits(&random) % (LAST_UPDATE - 12 * leaf));
        particles->step_end[i] = LATER + 1;
        PointMass updated = body_at(*body, particles->step_begin[i]);
        for (int axis = 0; axis < 3; axis++) {
            particles->position[axis][i] = box_encode(&cloud->state.box, axis, updated.x[axis]);
            particles->velocity[axis][i] = updated.v[axis];
        }
    }
}

static void cloud_close(Cloud *cloud)
{
    particles_free(&cloud->state.particles, &cloud->columns);
    LIST_FREE(&cloud->columns.list);
}

typedef struct {
    PointMass center;
    double second[3][3], radius;
    float least_softening, most_softening;
} Sums;

static Sums sums_of(const Cloud *cloud, Span leaves, int64_t when)
{
    int64_t first = leaves.first * LEAF_SIZE, end = MIN(first + leaves.count * LEAF_SIZE, COUNT);
    Sums sums = {.least_softening = INFINITY};
    PointMass *center = &sums.center;
    for (int64_t i = first; i < end; i++)
        center->mass += cloud->bodies[i].mass;
    for (int64_t i = first; i < end; i++) {
        PointMass body = body_at(cloud->bodies[i], when);
        for (int axis = 0; axis < 3; axis++) {
            center->x[axis] += body.mass / center->mass * body.x[axis];
            center->v[axis] += body.mass / center->mass * body.v[axis];
            center->a[axis] += body.mass / center->mass * body.a[axis];
        }
    }
    for (int64_t i = first; i < end; i++) {
        PointMass body = body_at(cloud->bodies[i], when);
        double x[3];
        for (int axis = 0; axis < 3; axis++)
            x[axis] = body.x[axis] - center->x[axis];
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 3; column++)
                sums.second[row][column] += body.mass * x[row] * x[column];
        sums.radius = fmax(sums.radius, hypot(hypot(x[0], x[1]), x[2]));
        int type = cloud->state.particles.type[i];
        float own = type == TYPE_GAS ? cloud->state.particles.support[i] : softening.of_type[type];
        sums.least_softening = fminf(sums.least_softening, own);
        sums.most_softening = fmaxf(sums.most_softening, own);
    }
    return sums;
}

/* Checks what holds in any field, and returns the sums. */
static Sums check_monopole(const Cloud *cloud, const Multipole *multipole, Span leaves)
{
    Sums sums = sums_of(cloud, leaves, cloud->state.clock.now);
    assert_near(multipole->mass / sums.center.mass, 1, 1e-7);
    for (int axis = 0; axis < 3; axis++) {
        double cells = (int32_t)multipole->cell[axis] + (double)multipole->fraction[axis];
        assert_near(cells * 0x1p-32 * cloud->state.box.range[axis], sums.center.x[axis], 1e-13);
    }
    assert_true(multipole->radius >= sums.radius * (1 - 1e-7));
    assert_true(multipole->radius <= sums.radius * 2.5);
    assert_true(multipole->least_softening == sums.least_softening);
    assert_true(multipole->most_softening == sums.most_softening);
    return sums;
}

static void check_multipole(const Cloud *cloud, const Moments *moments, Span leaves)
{
    Multipole multipole;
    multipoles_now(&cloud->state, moments, 1, &multipole);
    Sums sums = check_monopole(cloud, &multipole, leaves);
    double trace = sums.second[0][0] + sums.second[1][1] + sums.second[2][2];
    assert_near(multipole.trace, trace, 1e-7 * trace);
    assert_near(multipole.xx, sums.second[0][0], 1e-7 * trace);
    assert_near(multipole.yy, sums.second[1][1], 1e-7 * trace);
    assert_near(multipole.xy, sums.second[0][1], 1e-7 * trace);
    assert_near(multipole.xz, sums.second[0][2], 1e-7 * trace);
    assert_near(multipole.yz, sums.second[1][2], 1e-7 * trace);
}

/* The leaves, their two parents, and the root. */
enum { NODES = LEAVES + 3 };

typedef struct {
    Moments moments[NODES];
    Span leaves[NODES];
} Nodes;

static Nodes nodes_of(const State *state)
{
    Nodes nodes = {.leaves = {[LEAVES] = {0, FAN_OUT}, {FAN_OUT, LEAVES - FAN_OUT}, {0, LEAVES}}};
    Moments *moments = nodes.moments;
    for (int leaf = 0; leaf < LEAVES; leaf++) {
        moments[leaf] = moments_of_leaf(state, &softening, (size_t)leaf);
        nodes.leaves[leaf] = (Span){leaf, 1};
    }
    moments[LEAVES] = moments_join(state, moments, FAN_OUT);
    moments[LEAVES + 1] = moments_join(state, moments + FAN_OUT, LEAVES - FAN_OUT);
    moments[LEAVES + 2] = moments_join(state, moments + LEAVES, 2);
    return nodes;
}

static void active_leaves_and_their_joins_have_the_moments_of_their_particles(void **state)
{
    (void)state;
    Cloud cloud;
    cloud_open(&cloud, 0.1);
    for (size_t leaf = 0; leaf < LEAVES; leaf++)
        cloud.state.particles.step_end[leaf * (LEAF_SIZE + 1)] = LAST_UPDATE;
    Nodes nodes = nodes_of(&cloud.state);
    for (int k = 0; k < NODES; k++) {
        const Moments *moments = &nodes.moments[k];
        assert_int_equal(moments->tick, LAST_UPDATE);
        check_multipole(&cloud, moments, nodes.leaves[k]);
        Sums sums = sums_of(&cloud, nodes.leaves[k], LAST_UPDATE);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(moments->velocity[axis], sums.center.v[axis], 1e-14);
            assert_near(moments->acceleration[axis], sums.center.a[axis], 1e-14);
        }
        assert_near(moments->radius / sums.radius, 1, k < LEAVES ? 1e-12 : 0.3);
    }
    cloud_close(&cloud);
}

/* The leaves hold at different ticks, so the joins have to bring them together. */
static void in_a_uniform_field_all_moments_stay_exact(void **state)
{
    (void)state;
    Cloud cloud;
    cloud_open(&cloud, 0);
    Nodes nodes = nodes_of(&cloud.state);
    assert_true(nodes.moments[LEAVES - 1].tick < nodes.moments[0].tick);
    for (int64_t *now = &cloud.state.clock.now; *now <= LATER; *now += 100)
        for (int k = 0; k < NODES; k++)
            check_multipole(&cloud, &nodes.moments[k], nodes.leaves[k]);
    cloud_close(&cloud);
}

static void in_a_tide_the_center_stays_exact_and_the_radius_holds_all(void **state)
{
    (void)state;
    Cloud cloud;
    cloud_open(&cloud, 1);
    Nodes nodes = nodes_of(&cloud.state);
    for (int64_t *now = &cloud.state.clock.now; *now <= LATER; *now += 100)
        for (int k = 0; k < NODES; k++) {
            Multipole multipole;
            multipoles_now(&cloud.state, &nodes.moments[k], 1, &multipole);
            check_monopole(&cloud, &multipole, nodes.leaves[k]);
        }
    cloud_close(&cloud);
}

static void it_does_not_matter_when_sleeping_leaves_are_measured(void **state)
{
    (void)state;
    Cloud cloud;
    cloud_open(&cloud, 1);
    Nodes early = nodes_of(&cloud.state);
    cloud.state.clock.now = LATER;
    Nodes late = nodes_of(&cloud.state);
    assert_memory_equal(early.moments, late.moments, sizeof early.moments);
    cloud_close(&cloud);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(active_leaves_and_their_joins_have_the_moments_of_their_particles),
        cmocka_unit_test(in_a_uniform_field_all_moments_stay_exact),
        cmocka_unit_test(in_a_tide_the_center_stays_exact_and_the_radius_holds_all),
        cmocka_unit_test(it_does_not_matter_when_sleeping_leaves_are_measured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
