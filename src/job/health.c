#include "job/health.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/median.h"
#include "engine/explain.h"
#include "engine/fetch.h"
#include "engine/view.h"

/* Sinks alone take many short steps in every close encounter, which cost next to nothing. */
enum { STEPS_PER_LAP = 256, STEPS_PER_LAP_OF_SINKS = 1 << 18 };

/* A step has collapsed if it has shrunk by the first factor and leaves the second number of steps,
 * or leaves the third, whatever it was before. */
static const double collapse = 100, many_steps = 1e5, endless_steps = 1e7;

/* Distances, in units of the median one. Initial conditions may well span the first. Searches
 * count in 32-bit cells, and slow down when a cell grows as large as h. */
static const double remote = 1e3, remote_from_the_start = 1e6;

/* Steps may grow again, as after a bounce, so the run goes on. */
static void check_step(Health *health, const Simulation *sim)
{
    double time = simulation_time(sim),
           step = (time - health->lap_time) / (double)(sim->history.step - health->lap_step);
    double left = (sim->params->time.end - time) / step;
    health->lap_step = sim->history.step;
    health->lap_time = time;
    health->longest_step = MAX(health->longest_step, step);
    bool has_collapsed = step * collapse < health->longest_step;
    if (!isnan(sim->params->time.fixed_step) || !(step * collapse < health->step_at_warning) ||
        !(left > (has_collapsed ? many_steps : endless_steps)))
        return;
    health->step_at_warning = step;
    char *cause = shortest_step_explain(sim);
    char *before = has_collapsed ? memory_format(", down from %.2g", health->longest_step) : NULL;
    log_warning(sim->comm,
                "at time %.4g, the step is %.2g%s, and the end is %.2g steps away at this pace: %s",
                time, step, before ? before : "", left, cause);
    free(before);
    free(cause);
}

/* Collective. From the median place, along the axes that are not periodic. The caller frees it. */
static double *distances_from_the_rest(const Simulation *sim, const IndexList *present)
{
    const State *state = &sim->state;
    const Box *box = &state->box;
    size_t count = present->count;
    double *distance = NEW_ZEROED(double, count), *coordinate = NEW_ARRAY(double, count);
    for (int axis = 0; axis < box->dimension; axis++) {
        if (box->periodic[axis])
            continue;
        for (size_t k = 0; k < count; k++)
            coordinate[k] = box_decode(
                box, axis, state->particles.position[axis][present->items[k]], box->start);
        double center = median_of_all(sim->comm, coordinate, count);
        for (size_t k = 0; k < count; k++)
            distance[k] += (coordinate[k] - center) * (coordinate[k] - center);
    }
    for (size_t k = 0; k < count; k++)
        distance[k] = sqrt(distance[k]);
    free(coordinate);
    return distance;
}

static void describe_escaper(const Simulation *sim, size_t i, double remoteness, Error *note)
{
    ParticleView view = simulation_view(sim);
    double velocity[3], time = simulation_time(sim);
    view.read(view.holder, QUANTITY_VELOCITY, i, 1, velocity);
    char *place = place_text(sim, i);
    error_set(note, STATUS_FAILED,
              "at time %.4g, particle %" PRIu64
              " is escaping: it is at %s, %.2g times as far out as the median particle, with a "
              "speed of %.4g; beyond about 1e8 times the others' h, it slows the whole run, unless "
              "box.remove_beyond drops it",
              time, view.id[i], place, remoteness,
              hypot(hypot(velocity[0], velocity[1]), velocity[2]));
    free(place);
}

static void check_escapers(Health *health, const Simulation *sim, double least_remoteness)
{
    const Box *box = &sim->state.box;
    if (box->periodic[0] + box->periodic[1] + box->periodic[2] == box->dimension ||
        total_count(sim->counts) == 0)
        return;
    fetch_all(sim, TO_READ);
    IndexList present = {0};
    for (uint32_t i = 0; i < sim->state.particles.count; i++)
        if (sim->state.particles.type[i] != TYPE_NONE)
            LIST_APPEND(&present, i);
    size_t count = present.count, farthest = 0;
    double *distance = distances_from_the_rest(sim, &present);
    for (size_t i = 0; i < count; i++)
        farthest = distance[i] > distance[farthest] ? i : farthest;
    double median = median_of_all(sim->comm, distance, count);
    double mine = count > 0 && median > 0 ? distance[farthest] / median : 0;
    double remoteness = comm_max(sim->comm, mine);
    farthest = count > 0 ? present.items[farthest] : 0;
    LIST_FREE(&present);
    free(distance);
    if (remoteness < least_remoteness)
        return;
    Error note = {0};
    if (mine == remoteness)
        describe_escaper(sim, farthest, remoteness, &note);
    error_agree(sim->comm, &note);
    log_warning(sim->comm, "%s", note.message);
    health->remoteness_to_warn_at = remoteness * remote;
}

Health health_begin(const Simulation *sim)
{
    double time = simulation_time(sim);
    int64_t step = sim->history.step;
    Health health = {.lap_step = step,
                     .lap_time = time,
                     .longest_step = step > 0 ? (time - sim->params->time.start) / (double)step : 0,
                     .step_at_warning = INFINITY,
                     .remoteness_to_warn_at = remote};
    check_escapers(&health, sim, remote_from_the_start);
    return health;
}

void health_check(Health *health, const Simulation *sim)
{
    bool are_alone = total_count(sim->counts) == 0 && simulation_body_count(sim) > 0;
    if (sim->history.step ==
        health->lap_step + (are_alone ? STEPS_PER_LAP_OF_SINKS : STEPS_PER_LAP))
        check_step(health, sim);
    if (sim->report.most.box_is_outgrown != 0)
        check_escapers(health, sim, health->remoteness_to_warn_at);
}
