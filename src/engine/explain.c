#include "engine/explain.h"

#include <inttypes.h>
#include <math.h>

#include "engine/bodies.h"
#include "engine/kick_rules.h"
#include "engine/launch.h"

char *place_text(const Simulation *sim, size_t i)
{
    const State *state = &sim->state;
    const Box *box = &state->box;
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    for (int axis = 0; axis < box->dimension; axis++) {
        uint64_t position = state->particles.position[axis][i];
        fprintf(out, "%s%.6g", axis == 0 ? "(" : ", ",
                box_decode(box, axis, position, state->time));
    }
    fprintf(out, ")");
    return memory_stream_finish(&text);
}

/* Such as "0.01 by the force criterion". The caller frees it. */
static char *step_text(const Simulation *sim, size_t i)
{
    const Particles *particles = &sim->state.particles;
    return memory_format("%.4g by the %s criterion",
                         particles->step_limit[i] * scales_unit(&sim->state.box.scales, 0, 0, 1),
                         sim->plan.criteria.items[particles->criterion[i]]);
}

char *shortest_step_explain(const Simulation *sim)
{
    const Particles *particles = &sim->state.particles;
    const IndexList *active = &sim->active.all;
    fetch_particles(sim, active, TO_READ);
    float shortest = INFINITY;
    size_t holder = 0;
    for (size_t k = 0; k < active->count; k++)
        if (particles->step_limit[active->items[k]] < shortest) {
            holder = active->items[k];
            shortest = particles->step_limit[holder];
        }
    float of_all = (float)comm_min(sim->comm, shortest);
    const Body *body = bodies_most_urgent(sim);
    if (body && body->step < of_all * scales_unit(&sim->state.box.scales, 0, 0, 1))
        return memory_format("particle %" PRIu64 " is on a very tight orbit, at (%.6g, %.6g, %.6g)",
                             body->id, body->position[0], body->position[1], body->position[2]);
    Error note = {0};
    if (shortest == of_all && isfinite(shortest)) {
        char *step = step_text(sim, holder), *place = place_text(sim, holder);
        error_set(&note, STATUS_FAILED, "particle %" PRIu64 " needs a step of %s; it is at %s",
                  particles->id[holder], step, place);
        free(step);
        free(place);
    }
    return memory_format("%s",
                         error_agree(sim->comm, &note) ? "raise time.max_step" : note.message);
}

void fault_blame(const Simulation *sim, size_t i, char *cause, Error *error)
{
    char *place = place_text(sim, i);
    error_set(error, STATUS_FAILED, "at time %.4g, particle %" PRIu64 " %s; it is at %s",
              sim->state.time, sim->state.particles.id[i], cause, place);
    free(place);
    free(cause);
}

static char *not_finite_text(const Plan *plan)
{
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    fprintf(out, "has a velocity");
    const char *last = "acceleration";
    for (size_t k = 0; k < plan->fields.count; k++)
        if (field_has_rate(plan->fields.items[k].field)) {
            fprintf(out, ", %s", last);
            last = plan->fields.items[k].words;
        }
    fprintf(out, " or %s that is not finite", last);
    return memory_stream_finish(&text);
}

static char *cause_text(const Simulation *sim, unsigned fault, size_t i)
{
    if (fault == FAULT_NOT_FINITE)
        return not_finite_text(&sim->plan);
    double *const *velocity = sim->state.particles.velocity;
    double speed = hypot(hypot(velocity[0][i], velocity[1][i]), velocity[2][i]) *
                   sim->state.box.scales.velocity;
    if (fault == FAULT_TOO_FAST)
        return memory_format("is too fast for the shortest time step there is, by the speed "
                             "criterion (its speed is %.4g)",
                             speed);
    char *step = step_text(sim, i);
    char *cause = fault == FAULT_UNDERFLOW
                      ? memory_format("needs a time step of %s, which underflows", step)
                      : memory_format("would move too far in one time.fixed_step (its speed is "
                                      "%.4g); it needs a step of %s",
                                      speed, step);
    free(step);
    return cause;
}

void fault_explain(Simulation *sim, Error *error)
{
    /* A particle may only have been dragged into the milder faults, by one that a module knows. */
    unsigned fault = (unsigned)sim->report.most.fault;
    if (fault <= FAULT_UNDERFLOW && !launch_stage(sim, STAGE_FAULT, error))
        return;
    IndexList faulty = select_flagged(sim, &sim->active.all, fault);
    fetch_particles(sim, &faulty, TO_READ);
    if (faulty.count > 0)
        fault_blame(sim, faulty.items[0], cause_text(sim, fault, faulty.items[0]), error);
    LIST_FREE(&faulty);
    error_agree(sim->comm, error);
}
