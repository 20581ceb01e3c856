#include "physics/supernovae/schedule.h"

#include "base/portable_math.h"
#include "base/random.h"
#include "engine/fetch.h"
#include "physics/star_formation/module.h"
#include "physics/supernovae/settings.h"

/* A step starts at a multiple of its length, so a stop at just any tick would be followed by dozens
 * of short steps. A listed supernova may be late by this share of its age at the next snapshot, and
 * a random one by that share of the mean wait. */
static const double LISTED_DELAY = 1. / 4096, RANDOM_DELAY = 1. / 4;

/* The streams for the wait after a random supernova, and for its place. */
enum { STREAM_WAIT, STREAM_PLACE };

void schedule_begin(Schedule *schedule, const Simulation *sim)
{
    const SupernovaSettings *settings = supernova_settings(sim->params);
    double now = sim->state.time, rate = fmax(settings->rate, 0), seed = (double)settings->seed;
    if (schedule->has_begun == 0)
        *schedule = (Schedule){1, nextafter(now, -INFINITY), .rate = -1};
    /* Otherwise a higher rate would make up for all the time since the last one. */
    if (schedule->rate != rate || schedule->seed != seed)
        *schedule = (Schedule){1, schedule->listed_until, now, rate, seed};
}

/* A fixed step cannot stop for a supernova, which then goes off as that step begins. So all those
 * before a snapshot are in it, and no others. */
static double due_until(const Simulation *sim)
{
    const double rounding = 1e-6;
    double step = sim->params->time.fixed_step;
    return isnan(step) ? sim->state.time
                       : fmin(sim->state.time + step * (1 - rounding),
                              nextafter(sim->history.epoch.stop_time, -INFINITY));
}

/* A Poisson process. Infinite without a rate. */
static double random_time_after(const SupernovaSettings *settings, double last)
{
    if (isnan(settings->rate))
        return INFINITY;
    Random random = random_at_time((uint64_t)settings->seed, STREAM_WAIT, last);
    return fmax(last - portable_log(random_uniform(&random)) / settings->rate,
                nextafter(last, INFINITY));
}

typedef struct {
    double wait, position[3];
} Draw;

/* Collective. Each gas particle draws a wait, which is shorter the heavier it is, and the first
 * wins. */
static void place_on_gas(const Simulation *sim, uint64_t seed, bool only_active, double position[3])
{
    fetch_all(sim, TO_READ);
    const Particles *particles = &sim->state.particles;
    Draw first = {INFINITY, {0}};
    for (size_t i = 0; i < particles->count; i++) {
        if (particles->type[i] != TYPE_GAS || (only_active && !is_active(&sim->state, i)))
            continue;
        double draw = random_uniform(&(Random){seed, particles->id[i], 0});
        /* The logarithm is larger still. */
        if ((1 - draw) / 2 > first.wait * particles->mass[i])
            continue;
        double wait = -portable_log(draw) / particles->mass[i];
        if (wait < first.wait) {
            first.wait = wait;
            predict_for_user(&sim->state, i, first.position, (double[3]){0});
        }
    }
    size_t count = first.wait == comm_min(sim->comm, first.wait);
    Draw *all = comm_gather(sim->comm, &first, sizeof first, &count);
    for (size_t k = 0; k < count; k++)
        first = all[k].wait < first.wait ? all[k] : first;
    memcpy(position, first.position, sizeof first.position);
    free(all);
}

static void add_random(const Schedule *schedule, const Simulation *sim, bool are_woken,
                       Bursts *bursts)
{
    const SupernovaSettings *settings = supernova_settings(sim->params);
    double time = schedule->last_random;
    while ((time = random_time_after(settings, time)) <= due_until(sim)) {
        Random random = random_at_time((uint64_t)settings->seed, STREAM_PLACE, time);
        Burst burst = {.count = 1, .energy = settings->energy};
        for (int axis = 0; axis < 3 && settings->placement == PLACEMENT_VOLUME; axis++)
            burst.position[axis] = random_uniform(&random) * sim->params->box.size[axis];
        if (settings->placement == PLACEMENT_MASS)
            place_on_gas(sim, random_bits(&random), are_woken, burst.position);
        LIST_APPEND(bursts, burst);
    }
}

static void add_listed(const Schedule *schedule, const Simulation *sim, Bursts *bursts)
{
    const SupernovaSettings *settings = supernova_settings(sim->params);
    for (size_t k = 0; k < settings->events.count; k++) {
        const ListedSupernova *event = (const ListedSupernova *)settings->events.items + k;
        const double *x = event->position;
        if (event->time > schedule->listed_until && event->time <= due_until(sim))
            LIST_APPEND(bursts, (Burst){{x[0], x[1], x[2]},
                                        1,
                                        isnan(event->energy) ? settings->energy : event->energy,
                                        .is_listed = true});
    }
}

static int by_star(const void *first, const void *second)
{
    uint64_t a = ((const Burst *)first)->star, b = ((const Burst *)second)->star;
    return (a > b) - (a < b);
}

static void add_stars(Simulation *sim, Bursts *bursts)
{
    IndexList stars = stars_exploding(sim);
    if (exchange_any(&sim->domain.exchange, stars.count > 0)) {
        Burst *mine = NEW_ZEROED(Burst, stars.count);
        for (size_t k = 0; k < stars.count; k++) {
            size_t i = stars.items[k];
            predict_for_user(&sim->state, i, mine[k].position, (double[3]){0});
            mine[k].count = stars_pending_supernovae(sim)[i];
            mine[k].energy = supernova_settings(sim->params)->energy;
            mine[k].star = sim->state.particles.id[i];
        }
        size_t count = stars.count;
        Burst *all = comm_gather(sim->comm, mine, sizeof *mine, &count);
        qsort(all, count, sizeof *all, by_star);
        for (size_t k = 0; k < count; k++)
            LIST_APPEND(bursts, all[k]);
        free(all);
        free(mine);
    }
    LIST_FREE(&stars);
}

Bursts schedule_due(const Schedule *schedule, Simulation *sim, bool are_woken)
{
    Bursts bursts = {0};
    if (sim->counts[TYPE_GAS] == 0)
        return bursts;
    add_listed(schedule, sim, &bursts);
    add_random(schedule, sim, are_woken, &bursts);
    if (stars_give_feedback(sim->params))
        add_stars(sim, &bursts);
    return bursts;
}

void schedule_strike_off(Schedule *schedule, const Simulation *sim)
{
    const SupernovaSettings *settings = supernova_settings(sim->params);
    schedule->listed_until = due_until(sim);
    for (double next;
         (next = random_time_after(settings, schedule->last_random)) <= due_until(sim);)
        schedule->last_random = next;
    IndexList stars = stars_give_feedback(sim->params) ? stars_exploding(sim) : (IndexList){0};
    fetch_particles(sim, &stars, TO_CHANGE);
    for (size_t k = 0; k < stars.count; k++)
        stars_pending_supernovae(sim)[stars.items[k]] = 0;
    LIST_FREE(&stars);
}

/* The first round tick from `time` on, which is at most `delay` later. */
static int64_t round_tick(const Simulation *sim, double time, double delay)
{
    const Epoch *epoch = &sim->history.epoch;
    if (!(time < epoch->stop_time))
        return NEVER;
    double ticks_per_time = (double)EPOCH_TICKS / epoch->length;
    int64_t before = (int64_t)ceil((time - epoch->start) * ticks_per_time) - 1;
    return next_multiple(MAX(before, sim->state.clock.now),
                         power_of_two_within(whole_ticks(delay * ticks_per_time)));
}

int64_t schedule_next_tick(const Schedule *schedule, const Simulation *sim)
{
    const SupernovaSettings *settings = supernova_settings(sim->params);
    const Epoch *epoch = &sim->history.epoch;
    double listed = INFINITY;
    for (size_t k = 0; k < settings->events.count; k++) {
        double time = ((const ListedSupernova *)settings->events.items)[k].time;
        listed = time > schedule->listed_until ? fmin(listed, time) : listed;
    }
    int64_t of_list = round_tick(sim, listed, LISTED_DELAY * (epoch->stop_time - listed));
    int64_t of_rate = round_tick(sim, random_time_after(settings, schedule->last_random),
                                 fmax(RANDOM_DELAY / settings->rate, LISTED_DELAY * epoch->length));
    return MIN(of_list, of_rate);
}
