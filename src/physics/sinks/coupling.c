#include "physics/sinks/coupling.h"

#include "base/exact_sum.h"
#include "engine/fetch.h"
#include "engine/population.h"
#include "physics/gravity/settings.h"
#include "physics/sinks/reactions.h"

/* A uniform sphere of this radius is as deep as a Plummer sphere of unit radius. */
static const double core_per_plummer = 1.5;

/* That of the present. An output time is tick 0 of what follows. */
static int present_moment(const Simulation *sim)
{
    return moment_of(simulation_is_at_output(sim) ? 0 : sim->state.clock.now);
}

/* A collisionless particle stands for a cloud of its softening, which no sink should scatter. */
static double least_core(const GravitySettings *gravity, int type)
{
    return type != TYPE_GAS && gravity->self ? core_per_plummer * gravity->softening[type] : 0;
}

static Coupling coupling_of(const Sinks *sinks, const Simulation *sim, Visit visit)
{
    const Scales *scales = &sim->state.box.scales;
    const GravitySettings *gravity = gravity_settings(sim->params);
    Coupling coupling = {.visit = visit,
                         .field = sinks_field(sinks),
                         .sinks = sink_at(sinks, 0),
                         .sink_count = sinks->all.count,
                         .step_accuracy = gravity->step_accuracy,
                         .time_unit = scales_unit(scales, 0, 0, 1),
                         .acceleration_unit = scales_unit(scales, 1, 0, -2),
                         .present_moment = present_moment(sim),
                         .criterion = sinks->criterion,
                         .exposure = sinks->exposure,
                         .last_step = sinks->last_step,
                         .contact = sinks->contact};
    for (int type = 0; type < PARTICLE_TYPES; type++)
        coupling.least_core[type] = least_core(gravity, type);
    return coupling;
}

/* Collective. The field begins at `first_slot`. Returns the kinetic energy that the sinks gain. */
static double interact(Sinks *sinks, Coupling coupling, size_t first_slot, const Simulation *sim,
                       const IndexList *targets)
{
    ExactSum *sums = sum_all_reactions(sinks, &coupling, sim, targets);
    double gain = 0;
    for (size_t slot = 0; slot < coupling.field.count; slot++) {
        const ExactSum *of = sums + slot * REACTIONS;
        SinkSlot *held = slot_at(sinks, first_slot + slot);
        Sink *sink = sink_at(sinks, (size_t)held->owner);
        held->well += exact_sum_value(&of[REACTION_WELL]);
        for (int axis = 0; axis < 3; axis++) {
            double force = exact_sum_value(&of[REACTION_FORCE + axis]);
            double impulse = exact_sum_value(&of[REACTION_IMPULSE + axis]),
                   change = impulse / sink->body.mass;
            gain += impulse * (sink->body.velocity[axis] + change / 2);
            sink->force[axis] += force;
            sink->body.acceleration[axis] += force / sink->body.mass;
            sink->body.velocity[axis] += change;
        }
    }
    free(sums);
    return gain;
}

/* No particle remembers an earlier moment now. */
static void drop_idle_slots(Sinks *sinks)
{
    for (size_t index = 0; index < sinks->all.count; index++) {
        Sink *sink = sink_at(sinks, index);
        *slot_at(sinks, index) = *slot_at(sinks, (size_t)sink->slot);
        sink->slot = (int64_t)index;
    }
    sinks->slots.count = sinks->all.count;
    sinks->past.count = 0;
    rows_resize(&sinks->past, blocks_for(sinks->slots.count));
    sinks_pack(sinks);
}

bool sinks_attract(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Sinks *sinks = self;
    sinks_pack(sinks);
    if (sinks->all.count > 0 && total_count(sim->counts) > 0)
        interact(sinks, coupling_of(sinks, sim, VISIT_TO_ATTRACT), 0, sim, &sim->active.all);
    if (simulation_is_at_output(sim))
        drop_idle_slots(sinks);
    for (size_t b = 0; b < sinks->present.count; b++)
        ((PastBlock *)rows_at(&sinks->past, b))->at[present_moment(sim)] =
            ((PresentBlock *)rows_at(&sinks->present, b))->places;
    return true;
}

double sinks_release(Sinks *sinks, Simulation *sim, const IndexList *leaving)
{
    return sinks->all.count > 0
               ? interact(sinks, coupling_of(sinks, sim, VISIT_TO_RELEASE), 0, sim, leaving)
               : 0;
}

/* As if the sink had moved in a straight line. */
static void trace_back(const Sinks *sinks, const Simulation *sim, const Sink *sink, PastBlock *past,
                       int64_t k)
{
    const State *state = &sim->state;
    double tick = state->clock.tick * scales_unit(&state->box.scales, 0, 0, 1);
    for (int moment = 0; moment < MOMENTS; moment++) {
        int64_t ticks =
            simulation_is_at_output(sim) ? 0 : state->clock.now & ((INT64_C(1) << moment) - 1);
        past->at[moment].pull[k] = sinks->constant * sink->body.mass;
        for (int axis = 0; axis < 3; axis++)
            past->at[moment].position[axis][k] =
                sink->body.position[axis] - sink->body.velocity[axis] * (double)ticks * tick;
    }
}

void sinks_introduce(Sinks *sinks, Simulation *sim, size_t index)
{
    const Sink *sink = sink_at(sinks, index);
    const State *state = &sim->state;
    trace_back(sinks, sim, sink, rows_at(&sinks->past, (size_t)sink->slot / SINK_BLOCK),
               sink->slot % SINK_BLOCK);
    PastBlock *past = NEW_ZEROED(PastBlock, 1);
    trace_back(sinks, sim, sink, past, 0);
    PresentBlock present = {.reach = {0}};
    for (int k = 0; k < SINK_BLOCK; k++)
        present.core[k] = slot_at(sinks, (size_t)sink->slot)->core;

    fetch_all(sim, TO_READ);
    IndexList staying = {0};
    for (uint32_t i = 0; i < state->particles.count; i++)
        if (state->particles.type[i] != TYPE_NONE && !is_leaving(state, i))
            LIST_APPEND(&staying, i);
    Coupling coupling = coupling_of(sinks, sim, VISIT_TO_INTRODUCE);
    coupling.field = (SinkField){&present, past, 1, sinks->periods};
    interact(sinks, coupling, (size_t)sink->slot, sim, &staying);
    LIST_FREE(&staying);
    free(past);
}

void sinks_scale_past(Sinks *sinks, size_t index, double factor)
{
    for (int axis = 0; axis < 3; axis++)
        sink_at(sinks, index)->force[axis] *= factor;
    for (size_t slot = 0; slot < sinks->slots.count; slot++)
        for (int moment = 0; moment < MOMENTS && slot_at(sinks, slot)->owner == (int64_t)index;
             moment++)
            ((PastBlock *)rows_at(&sinks->past, slot / SINK_BLOCK))
                ->at[moment]
                .pull[slot % SINK_BLOCK] *= factor;
}

double sinks_potential_at(const void *self, const Simulation *sim, size_t i,
                          const double position[3])
{
    const Sinks *sinks = self;
    const SinkField field = sinks_field(sinks);
    int type = sim->state.particles.type[i];
    return type == TYPE_NONE
               ? 0
               : sinks->loops->potential(&field, position,
                                         least_core(gravity_settings(sim->params), type));
}
