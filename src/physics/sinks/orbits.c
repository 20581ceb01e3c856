#include "physics/sinks/orbits.h"

#include <inttypes.h>

#include "base/geometry.h"
#include "base/log.h"
#include "engine/ticks.h"
#include "physics/gravity/wells.h"

/* The ticks into which the stretch of time is cut. */
static const int64_t WHOLE_STRETCH = INT64_C(1) << 60;

/* Below this many pairs, starting threads costs more than it saves. */
enum { PAIRS_WORTH_THREADS = 4096 };

/* A step of the run lasts at most so many of the shortest substeps, which keeps signals and
 * checkpoints going. Without particles, more steps cost little, and give the tables their rows. */
enum { SUBSTEPS_AMONG_PARTICLES = 4096, SUBSTEPS_ALONE = 4 };

typedef struct {
    int64_t tick, end; /* of its substep */
    Derivatives last;
    double held[3]; /* the acceleration that stays the same all along */
} Orbit;

typedef struct {
    Sinks *sinks;
    const Box *box;
    double tick_length;
    int64_t now;
    Orbit *orbits;
    OrbitBlock *blocks;
    size_t *due, due_count;
} Stretch;

static void predict(const Stretch *stretch, size_t index)
{
    const Sink *sink = sink_at(stretch->sinks, index);
    const Orbit *orbit = &stretch->orbits[index];
    OrbitBlock *block = &stretch->blocks[index / SINK_BLOCK];
    size_t k = index % SINK_BLOCK;
    double t = (double)(stretch->now - orbit->tick) * stretch->tick_length;
    block->pull[k] = stretch->sinks->constant * sink->body.mass;
    for (int axis = 0; axis < 3; axis++) {
        double v = sink->body.velocity[axis], a = orbit->last.acceleration[axis],
               j = orbit->last.jerk[axis];
        block->base[axis][k] = sink->body.position[axis];
        block->shift[axis][k] = sink->residual[axis] + t * (v + t / 2 * (a + t * (1.0 / 3) * j));
        block->velocity[axis][k] = v + t * (a + t / 2 * j);
    }
}

/* The jerk comes from a difference along the path, over this share of the shortest time scale. */
static void add_external(const Stretch *stretch, size_t index, Derivatives *sum)
{
    const double share = 1e-5;
    const External *external = stretch->sinks->external;
    const OrbitBlock *block = &stretch->blocks[index / SINK_BLOCK];
    double position[3], velocity[3];
    for (int axis = 0; axis < 3; axis++) {
        position[axis] =
            block->base[axis][index % SINK_BLOCK] + block->shift[axis][index % SINK_BLOCK];
        velocity[axis] = block->velocity[axis][index % SINK_BLOCK];
    }
    Passage passage = {.speed_squared = vector_dot(velocity, velocity)};
    external_attract(external, stretch->box, position, sum->acceleration, &passage);
    double rate_squared = MAX(passage.frequency_squared, passage.crossing_squared);
    sum->rate_squared = MAX(sum->rate_squared, rate_squared);
    for (int side = -1; side <= 1 && rate_squared > 0; side += 2) {
        double lag = side * share / sqrt(rate_squared), beside[3], acceleration[3] = {0};
        for (int axis = 0; axis < 3; axis++)
            beside[axis] = position[axis] + lag * velocity[axis];
        external_attract(external, stretch->box, beside, acceleration, &(Passage){0});
        for (int axis = 0; axis < 3; axis++)
            sum->jerk[axis] += acceleration[axis] / (2 * lag);
    }
}

static Derivatives evaluate(const Stretch *stretch, size_t index)
{
    const Sinks *sinks = stretch->sinks;
    Derivatives sum =
        sinks->loops->derivatives(stretch->blocks, sinks->all.count, &sinks->periods, index);
    if (sinks->external->count > 0)
        add_external(stretch, index, &sum);
    for (int axis = 0; axis < 3; axis++)
        sum.acceleration[axis] += stretch->orbits[index].held[axis];
    return sum;
}

static double allowed_step(const Sinks *sinks, const Orbit *orbit)
{
    return sinks->settings->step_accuracy / sqrt(orbit->last.rate_squared);
}

/* Ends a sink's substep now. Knuth's two-sum keeps what the position cannot hold. */
static void correct(const Stretch *stretch, size_t index)
{
    Sink *sink = sink_at(stretch->sinks, index);
    Orbit *orbit = &stretch->orbits[index];
    const Derivatives *old = &orbit->last, fresh = evaluate(stretch, index);
    double t = (double)(stretch->now - orbit->tick) * stretch->tick_length,
           twelfth = t * t * (1.0 / 12);
    for (int axis = 0; axis < 3; axis++) {
        double v = sink->body.velocity[axis], x = sink->body.position[axis];
        double next_v = v + (t / 2 * (old->acceleration[axis] + fresh.acceleration[axis]) +
                             twelfth * (old->jerk[axis] - fresh.jerk[axis]));
        double move =
            sink->residual[axis] +
            (t / 2 * (v + next_v) + twelfth * (old->acceleration[axis] - fresh.acceleration[axis]));
        double next_x = x + move, taken = next_x - x;
        sink->body.velocity[axis] = next_v;
        sink->body.position[axis] = next_x;
        sink->residual[axis] = (x - (next_x - taken)) + (move - taken);
    }
    orbit->last = fresh;
    orbit->tick = stretch->now;
}

/* Ends the substeps that are due now, or all. */
static void end_substeps(Stretch *stretch, bool of_all)
{
    size_t count = stretch->sinks->all.count;
    stretch->due_count = 0;
    for (size_t index = 0; index < count; index++) {
        predict(stretch, index);
        if (of_all || stretch->orbits[index].end == stretch->now)
            stretch->due[stretch->due_count++] = index;
    }
    if (stretch->due_count * count < PAIRS_WORTH_THREADS) {
        for (size_t k = 0; k < stretch->due_count; k++)
            correct(stretch, stretch->due[k]);
        return;
    }
#pragma omp parallel for
    for (size_t k = 0; k < stretch->due_count; k++)
        correct(stretch, stretch->due[k]);
}

/* Returns a sink that has met another, or that needs a step of less than a tick; or else SIZE_MAX.
 */
static size_t begin_substeps(const Stretch *stretch)
{
    double merger = stretch->sinks->settings->merger_radius;
    int64_t now = stretch->now, longest = now == 0 ? WHOLE_STRETCH : now & -now;
    for (size_t k = 0; k < stretch->due_count; k++) {
        Orbit *orbit = &stretch->orbits[stretch->due[k]];
        double ticks = allowed_step(stretch->sinks, orbit) / stretch->tick_length;
        if (orbit->last.nearest_squared < merger * merger || !(ticks >= 1))
            return stretch->due[k];
        orbit->end =
            now + (ticks < (double)longest ? power_of_two_within((int64_t)ticks) : longest);
    }
    return SIZE_MAX;
}

/* Takes the sinks through the stretch, or up to where begin_substeps stops. Returns as that does.
 */
static size_t integrate(Stretch *stretch)
{
    end_substeps(stretch, true);
    for (;;) {
        size_t stuck = stretch->tick_length > 0 ? begin_substeps(stretch) : SIZE_MAX;
        if (stuck != SIZE_MAX && stretch->now > 0)
            end_substeps(stretch, true);
        if (stuck != SIZE_MAX || stretch->now == WHOLE_STRETCH || stretch->tick_length == 0)
            return stuck;
        stretch->now = WHOLE_STRETCH;
        for (size_t index = 0; index < stretch->sinks->all.count; index++)
            stretch->now = MIN(stretch->now, stretch->orbits[index].end);
        end_substeps(stretch, false);
    }
}

static void note_results(const Stretch *stretch, const Simulation *sim)
{
    const Sinks *sinks = stretch->sinks;
    size_t count = sinks->all.count;
    double substeps = total_count(sim->counts) > 0 ? SUBSTEPS_AMONG_PARTICLES
                                                   : MAX(SUBSTEPS_ALONE, (double)count);
    for (size_t index = 0; index < count; index++) {
        Sink *sink = sink_at(sinks, index);
        const Orbit *orbit = &stretch->orbits[index];
        memcpy(sink->body.acceleration, orbit->last.acceleration, sizeof sink->body.acceleration);
        sink->body.step = MIN(substeps * allowed_step(sinks, orbit), sim->history.epoch.length);
        for (int axis = 0; axis < 3; axis++)
            if (stretch->box->periodic[axis])
                sink->body.position[axis] -=
                    sinks->periods.period[axis] *
                    floor(sink->body.position[axis] * sinks->periods.per_period[axis]);
    }
}

/* Two sinks that fall straight into each other merge even without a merger radius, because no step
 * can take them through. */
static bool resolve_meeting(Sinks *sinks, Simulation *sim, size_t index, Error *error)
{
    const double least_share_of_setup = 1e-6;
    const Box *box = &sim->state.box;
    const Sink *sink = sink_at(sinks, index);
    size_t partner = index;
    double nearest = INFINITY;
    for (size_t k = 0; k < sinks->all.count; k++)
        if (k != index && sinks_distance(sink, sink_at(sinks, k), box) < nearest) {
            nearest = sinks_distance(sink, sink_at(sinks, k), box);
            partner = k;
        }
    /* It was found by the predicted places. */
    const double slack = 1.1;
    bool is_asked_for = nearest < slack * sinks->settings->merger_radius;
    if (!is_asked_for && !(nearest < least_share_of_setup * box_extent(box) * box->scales.length))
        return error_set(error, STATUS_FAILED,
                         "at time %.4g, sink %" PRIu64
                         " falls straight into the center of an external field, at (%.6g, %.6g, "
                         "%.6g); make that mass a sink, with which it can merge",
                         sim->state.time, sink->body.id, sink->body.position[0],
                         sink->body.position[1], sink->body.position[2]);
    if (!is_asked_for)
        log_warning(sim->comm,
                    "sinks %" PRIu64 " and %" PRIu64 " collide head-on, and so they merge",
                    sink->body.id, sink_at(sinks, partner)->body.id);
    sinks_merge(sinks, sim, MIN(index, partner), MAX(index, partner));
    return true;
}

/* The further images pull gently, and get a kick at each step of the run. */
static void kick_by_images(Sinks *sinks, double length)
{
    sinks_pack(sinks);
    const SinkField field = sinks_field(sinks);
    for (size_t index = 0; index < sinks->all.count; index++) {
        Sink *sink = sink_at(sinks, index);
        double sums[4] = {0};
        sinks->loops->images(&field, sink->body.position, sums);
        for (int axis = 0; axis < 3; axis++) {
            sink->body.velocity[axis] += (sums[axis] - sink->image_acceleration[axis]) * length / 2;
            sink->body.acceleration[axis] += sums[axis] - sink->image_acceleration[axis];
            sink->image_acceleration[axis] = sums[axis];
        }
    }
}

/* Returns the length of time that is left; `stuck` says why. */
static double advance_by(Sinks *sinks, const Simulation *sim, double length, size_t *stuck)
{
    size_t count = sinks->all.count;
    Stretch stretch = {.sinks = sinks,
                       .box = &sim->state.box,
                       .tick_length = length / (double)WHOLE_STRETCH,
                       .orbits = NEW_ZEROED(Orbit, count),
                       .blocks = NEW_ZEROED(OrbitBlock, blocks_for(count)),
                       .due = NEW_ARRAY(size_t, count)};
    for (size_t index = 0; index < count; index++) {
        const Sink *sink = sink_at(sinks, index);
        for (int axis = 0; axis < 3; axis++)
            stretch.orbits[index].held[axis] =
                sink->force[axis] / sink->body.mass + sink->image_acceleration[axis];
    }
    *stuck = integrate(&stretch);
    note_results(&stretch, sim);
    free(stretch.orbits);
    free(stretch.blocks);
    free(stretch.due);
    return (double)(WHOLE_STRETCH - stretch.now) * stretch.tick_length;
}

bool sinks_advance(void *self, Simulation *sim, Error *error)
{
    Sinks *sinks = self;
    size_t stuck;
    for (double left = sim->step_length; sinks->all.count > 0;) {
        left = advance_by(sinks, sim, left, &stuck);
        if (stuck == SIZE_MAX)
            break;
        if (!resolve_meeting(sinks, sim, stuck, error))
            return false;
    }
    if (sinks->periods.ewald.terms)
        kick_by_images(sinks, sim->step_length);
    return true;
}
