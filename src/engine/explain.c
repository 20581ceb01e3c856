#include "engine/explain.h"

#include <inttypes.h>
#include <math.h>

static const char *const criteria[] = {[CRITERION_COURANT] = "Courant",
                                       [CRITERION_FORCE] = "force",
                                       [CRITERION_SPEED] = "speed",
                                       [CRITERION_VISCOSITY] = "viscosity",
                                       [CRITERION_CAPILLARY] = "surface tension",
                                       [CRITERION_GRAVITY] = "gravity"};

char *place_text(const State *state, size_t i, double time)
{
    const Box *box = &state->box;
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    for (int axis = 0; axis < box->dimension; axis++) {
        uint64_t position = state->particles.position[axis][i];
        fprintf(out, "%s%.6g", axis == 0 ? "(" : ", ", box_decode(box, axis, position, time));
    }
    fprintf(out, ")");
    return memory_stream_finish(&text);
}

static void describe_step(const State *state, size_t i, double time, Error *note)
{
    const Particles *particles = &state->particles;
    char *place = place_text(state, i, time);
    error_set(note, STATUS_FAILED,
              "particle %" PRIu64 " needs a step of %.4g by the %s criterion; it is at %s",
              particles->id[i], particles->step_limit[i] * scales_unit(&state->box.scales, 0, 0, 1),
              criteria[particles->criterion[i]], place);
    free(place);
}

char *shortest_step_explain(MPI_Comm comm, const State *state, const Active *active, double time)
{
    const Particles *particles = &state->particles;
    float shortest = INFINITY;
    size_t holder = 0;
    for (size_t k = 0; k < active->all.count; k++)
        if (particles->step_limit[active->all.items[k]] < shortest) {
            holder = active->all.items[k];
            shortest = particles->step_limit[holder];
        }
    Error note = {0};
    if (shortest == comm_min(comm, shortest) && isfinite(shortest))
        describe_step(state, holder, time, &note);
    return memory_format("%s", error_agree(comm, &note) ? "raise time.max_step" : note.message);
}

void fault_explain(const State *state, const KickResult *news, double time, Error *error)
{
    const Particles *particles = &state->particles;
    size_t i = news->faulty;
    double speed = hypot(hypot(particles->velocity[0][i], particles->velocity[1][i]),
                         particles->velocity[2][i]) *
                   state->box.scales.velocity;
    double step = particles->step_limit[i] * scales_unit(&state->box.scales, 0, 0, 1);
    char *cause =
        news->fault == FAULT_TOO_FAST
            ? memory_format("is too fast for the shortest time step there is, by the speed "
                            "criterion (its speed is %.4g)",
                            speed)
        : news->fault == FAULT_TOO_HOT
            ? memory_format("is too hot for the shortest time step there is, by the Courant "
                            "criterion (its internal energy is %.4g)",
                            particles->energy[i] * scales_unit(&state->box.scales, 2, 0, -2))
        : news->fault == FAULT_TOO_FAST_FOR_FIXED_STEP ||
                news->fault == FAULT_PUSHED_TOO_HARD_FOR_FIXED_STEP
            ? memory_format("would move too far in one time.fixed_step (its speed is %.4g); it "
                            "needs a step of %.4g by the %s criterion",
                            speed, step, criteria[particles->criterion[i]])
        : news->fault == FAULT_UNDERFLOW
            ? memory_format("needs a time step of %.4g by the %s criterion, which underflows", step,
                            criteria[particles->criterion[i]])
            : memory_format("has a velocity, acceleration or internal energy that is not finite");
    char *place = place_text(state, i, time);
    error_set(error, STATUS_FAILED, "at time %.4g, particle %" PRIu64 " %s; it is at %s", time,
              particles->id[i], cause, place);
    free(place);
    free(cause);
}
