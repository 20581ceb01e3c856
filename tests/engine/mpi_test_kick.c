/* The kick and the timeline against exact solutions. Each particle is an oscillator with its own
 * frequency, and so its own step. Ranks agree on each figure before they assert it. */
#include "base/random.h"
#include "engine_fixture.h"

enum { COUNT = 100, SEED = 17 };

/* So wide that the kick's own criteria never set a step. */
static const double support = 16;

static const double energy_floor = 0.01;

typedef struct {
    double x[3], v[3], frequency;
} Oscillator;

static Oscillator oscillator_of(uint64_t id)
{
    Random random = {SEED, id, 0};
    Oscillator oscillator = {.frequency = pow(6, random_uniform(&random))};
    random_direction(&random, 1, oscillator.x);
    random_direction(&random, oscillator.frequency, oscillator.v);
    return oscillator;
}

static void make_particle(ParticleSet *set, size_t i)
{
    Oscillator oscillator = oscillator_of(set->id[i]);
    memcpy(set->position[i], oscillator.x, sizeof oscillator.x);
    memcpy(set->velocity[i], oscillator.v, sizeof oscillator.v);
}

/* The components of the two fields with a rate. All start at 1, and w is the frequency. */
enum { DECAYING /* q' = -w q */, RAMPING /* q' = -4 w t */ };
enum { TRICKLING /* e' = -1 / 2 */, DRAINING /* e' = -1000 */ };

typedef struct {
    double phase_per_step; /* at most */
    Field amount, energy, steps;
    int criterion;
} Spring;

static void pull(const State *state, const void *constants, size_t i)
{
    const Spring *spring = constants;
    const Particles *particles = &state->particles;
    double w = oscillator_of(particles->id[i]).frequency, time_unit = unit_of(state, 0, 1);
    for (int axis = 0; axis < 3; axis++) {
        uint64_t position = predict_position(particles, axis, i, time_since_update(state, i),
                                             box_resolution(&state->box, axis));
        double x = box_decode(&state->box, axis, position, state->time);
        particles->next_acceleration[axis][i] += (float)(-w * w * x / unit_of(state, 1, -2));
    }
    next_rate_column(state, spring->amount, DECAYING)[i] +=
        (float)(-w * predict_field(state, spring->amount, DECAYING, i) * time_unit);
    next_rate_column(state, spring->amount, RAMPING)[i] +=
        (float)(-4 * w * state->time * time_unit);
    next_rate_column(state, spring->energy, TRICKLING)[i] -= (float)(0.5 / unit_of(state, 2, -3));
    next_rate_column(state, spring->energy, DRAINING)[i] -= (float)(1000 / unit_of(state, 2, -3));
    float_column(state, spring->steps, 0)[i] += state->time > 0;
    limit_step(particles, i, (float)(spring->phase_per_step / w / time_unit), spring->criterion);
}

static void plan_spring(void *self, Plan *plan)
{
    Spring *spring = self;
    spring->amount = plan_field(plan, (FieldRow){"amount", .components = 2,
                                                 .evolution = EVOLUTION_BY_RATE, .rate = "change"});
    spring->energy =
        plan_field(plan, (FieldRow){"energy", .components = 2, .evolution = EVOLUTION_POSITIVE,
                                    .rate = "power", .floor = energy_floor,
                                    .dataset = {"Energy", .length = 2, .time = -2}});
    spring->steps = plan_field(plan, (FieldRow){.name = "steps"});
    spring->criterion = plan_criterion(plan, "spring");
    plan_pass(plan, STAGE_FORCES, "spring",
              (Pass){.each = PLAIN_KERNEL(pull), .constants = CONSTANTS(*spring)});
}

static const Module spring_module = {.size = sizeof(Spring), .plan = plan_spring};

static void start(EngineFixture *run, double phase_per_step)
{
    *run = (EngineFixture){
        .module = &spring_module, .make = make_particle, .count = COUNT, .isa = isa_widest()};
    engine_open(run);
    Spring *spring = run->self;
    spring->phase_per_step = phase_per_step;
    const State *state = &run->sim->state;
    for (size_t i = 0; i < state->particles.count; i++) {
        state->particles.support[i] = (float)(support / unit_of(state, 1, 0));
        for (int k = 0; k < 2; k++) {
            double_column(state, spring->amount, k)[i] = 1;
            double_column(state, spring->energy, k)[i] = 1 / unit_of(state, 2, -2);
        }
    }
    engine_start(run->sim);
}

/* Unlike fmax, this does not hide a NaN. */
static void note(double *worst, double value, double exact)
{
    *worst = isnan(value) ? INFINITY : fmax(*worst, fabs(value - exact));
}

/* The largest of any particle at time 1. */
typedef struct {
    double position, velocity, decaying, ramping, steps;
} Errors;

static Errors errors_of_run(double phase_per_step)
{
    EngineFixture run;
    start(&run, phase_per_step);
    while (engine_step(run.sim))
        continue;
    const Spring *spring = run.self;
    const State *state = &run.sim->state;
    const Particles *particles = &state->particles;
    Errors errors = {0};
    for (size_t i = 0; i < particles->count; i++) {
        Oscillator first = oscillator_of(particles->id[i]);
        double w = first.frequency;
        for (int axis = 0; axis < 3; axis++) {
            double x = box_decode(&state->box, axis, particles->position[axis][i], 1);
            double v = particles->velocity[axis][i] * unit_of(state, 1, -1);
            note(&errors.position, x, first.x[axis] * cos(w) + first.v[axis] / w * sin(w));
            note(&errors.velocity, v / w, first.v[axis] / w * cos(w) - first.x[axis] * sin(w));
        }
        note(&errors.decaying, double_column(state, spring->amount, DECAYING)[i], exp(-w));
        note(&errors.ramping, double_column(state, spring->amount, RAMPING)[i], 1 - 2 * w);
        note(&errors.steps, float_column(state, spring->steps, 0)[i],
             exp2(ceil(log2(w / phase_per_step))));
    }
    engine_close(&run);
    MPI_Allreduce(MPI_IN_PLACE, &errors, sizeof errors / sizeof(double), MPI_DOUBLE, MPI_MAX,
                  MPI_COMM_WORLD);
    return errors;
}

static void each_particle_takes_the_longest_power_of_two_that_it_may(void **state)
{
    (void)state;
    assert_near(errors_of_run(0.2).steps, 0, 0);
}

static void oscillators_converge_at_second_order(void **state)
{
    (void)state;
    Errors coarse = errors_of_run(0.2), fine = errors_of_run(0.1);
    /* Leapfrog's phase runs ahead by w t (w dt)^2 / 24, and its ellipse is off by (w dt)^2 / 8. */
    double bound = sqrt(2) * 0.1 * 0.1 * (6.0 / 24 + 1.0 / 8);
    assert_near(fine.position, 0, bound);
    assert_near(fine.velocity, 0, bound);
    assert_near(coarse.position / fine.position, 4, 0.1);
    assert_near(coarse.velocity / fine.velocity, 4, 0.1);
}

static void a_field_follows_its_rate_at_second_order(void **state)
{
    (void)state;
    Errors coarse = errors_of_run(0.1), fine = errors_of_run(0.05);
    assert_near(fine.decaying, 0, 0.05 * 0.05 / 4);
    assert_near(coarse.decaying / fine.decaying, 4, 0.3);
    /* The trapezoidal rule is exact for it, but rates are floats. */
    assert_near(coarse.ramping, 0, 1e-6);
}

static void a_positive_field_at_most_halves_and_stops_at_its_floor(void **state)
{
    (void)state;
    EngineFixture run;
    start(&run, 0.2);
    const Spring *spring = run.self;
    const State *now = &run.sim->state;
    double unit = unit_of(now, 2, -2), trickling = 0, draining = 0, predicted = 0;
    while (engine_step(run.sim))
        for (size_t i = 0; i < now->particles.count; i++) {
            double halved = exp2(-float_column(now, spring->steps, 0)[i]);
            note(&draining, unit * double_column(now, spring->energy, DRAINING)[i],
                 fmax(halved, energy_floor));
            note(&predicted, unit * predict_field(now, spring->energy, DRAINING, i),
                 fmax(is_active(now, i) ? halved : halved / 2, energy_floor));
            note(&trickling, unit * predict_field(now, spring->energy, TRICKLING, i),
                 1 - now->time / 2);
        }
    double last = 0;
    for (size_t i = 0; i < now->particles.count; i++)
        note(&last, unit * double_column(now, spring->energy, DRAINING)[i], energy_floor);
    engine_close(&run);
    assert_near(comm_max(MPI_COMM_WORLD, draining), 0, 0);
    assert_near(comm_max(MPI_COMM_WORLD, predicted), 0, 0);
    assert_near(comm_max(MPI_COMM_WORLD, last), 0, 0);
    assert_near(comm_max(MPI_COMM_WORLD, trickling), 0, 1e-14);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_particle_takes_the_longest_power_of_two_that_it_may),
        cmocka_unit_test(oscillators_converge_at_second_order),
        cmocka_unit_test(a_field_follows_its_rate_at_second_order),
        cmocka_unit_test(a_positive_field_at_most_halves_and_stops_at_its_floor),
    };
    RUN_WITH_MPI(tests);
}
