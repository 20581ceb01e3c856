#include "physics/sinks/coupling.h"

#include <omp.h>

#include "base/exact_sum.h"
#include "base/geometry.h"
#include "engine/population.h"
#include "physics/gravity/orbit_step.h"
#include "physics/gravity/settings.h"

/* Below this many pairs of a particle and a block, starting threads costs more than it saves. */
enum { WORTH_THREADS = 256 };

/* What a block of sinks costs, in the pair interactions of SPH. */
static const float work_of_block = 8;

/* Gas forgets its orbit in a few turns, as in physics/gravity/orbit_step.c. */
static const double accuracy_for_gas = 2;

/* A uniform sphere of this radius is as deep as a Plummer sphere of unit radius. */
static const double core_per_plummer = 1.5;

typedef struct {
    Sinks *sinks;
    const State *state;
    SinkField field;
    const GravitySettings *gravity;
    double time_unit, acceleration_unit;
} Coupling;

static int moment_of(int64_t tick)
{
    return tick == 0 ? MOMENTS - 1 : __builtin_ctzll((uint64_t)tick);
}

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

static Visitor visitor_of(const Coupling *coupling, size_t i)
{
    const State *state = coupling->state;
    const Particles *particles = &state->particles;
    Visitor visitor = {.mass = particles->mass[i] * state->box.scales.mass,
                       .moment = moment_of(particles->step_begin[i]),
                       .elapsed = time_since_update(state, i) * coupling->time_unit,
                       .least_core = least_core(coupling->gravity, particles->type[i])};
    visitor.earlier_mass = visitor.mass;
    predict_for_user(state, i, visitor.position, visitor.velocity);
    for (int axis = 0; axis < 3; axis++)
        visitor.earlier_position[axis] = box_decode(&state->box, axis, particles->position[axis][i],
                                                    state->time - visitor.elapsed);
    return visitor;
}

/* Whether the straight path of its step, as the sink saw it, has led into the sink's core and out
 * again. So no gas escapes by sleeping, however fast a sink is flung at it. */
static bool has_passed_through(const Coupling *coupling, const Visitor *visitor, const Sink *sink)
{
    const Box *box = &coupling->state->box;
    const SinkPlaces *earlier = &coupling->field.past[sink->slot / SINK_BLOCK].at[visitor->moment];
    int64_t k = sink->slot % SINK_BLOCK;
    double end[3], path[3];
    sink_offset(sink, box, visitor->position, end);
    for (int axis = 0; axis < 3; axis++)
        path[axis] = box_nearest_offset(
            box, axis, end[axis] - (visitor->earlier_position[axis] - earlier->position[axis][k]));
    double along = vector_dot(end, path), length = vector_dot(path, path),
           core = CERTAIN_SHARE * sink->radius;
    return earlier->pull[k] > 0 && along > 0 && along < length &&
           vector_dot(end, end) - along * (along / length) < core * core;
}

static int32_t contact_of(const Coupling *coupling, const Visitor *visitor)
{
    for (size_t index = 0; index < coupling->sinks->all.count; index++)
        if (has_passed_through(coupling, visitor, sink_at(coupling->sinks, index)))
            return CONTACT_FIRST_SINK + (int32_t)index;
    return CONTACT_NEAR;
}

static void attract_particle(const Coupling *coupling, size_t i, ReactionBlock *reactions)
{
    const Sinks *sinks = coupling->sinks;
    const State *state = coupling->state;
    const Particles *particles = &state->particles;
    const Visitor visitor = visitor_of(coupling, i);
    const SinkPull pull = sinks->loops->pull(&coupling->field, &visitor, reactions);
    for (int axis = 0; axis < 3; axis++)
        particles->next_acceleration[axis][i] +=
            (float)(pull.acceleration[axis] / coupling->acceleration_unit);
    particles->work[i] += work_of_block * (float)sinks->present.count;

    const Passage passage = {.is_gas = particles->type[i] == TYPE_GAS,
                             .speed_squared = vector_dot(visitor.velocity, visitor.velocity),
                             .potential = pull.potential,
                             .frequency_squared = pull.frequency_squared,
                             .crossing_squared = pull.crossing_squared};
    double accuracy = coupling->gravity->step_accuracy * (passage.is_gas ? accuracy_for_gas : 1);
    limit_step_symmetrically(state, i,
                             orbit_step_in_fields(&passage, accuracy) / coupling->time_unit,
                             sinks->criterion, &float_column(state, sinks->last_step, 0)[i]);
    if (!passage.is_gas)
        return;
    double supports = pull.clearance / (particles->support[i] * state->box.scales.length);
    float_column(state, sinks->exposure, 0)[i] = (float)MIN(MAX(2 - supports, 0), 1);
    sinks_contacts(sinks, state)[i] = pull.is_near ? contact_of(coupling, &visitor) : CONTACT_NONE;
}

/* A step that takes its mass away and runs backward drops its force, and gives half a kick. */
static void release_particle(const Coupling *coupling, size_t i, ReactionBlock *reactions,
                             int moment)
{
    Visitor visitor = visitor_of(coupling, i);
    visitor.mass = 0;
    visitor.moment = moment;
    visitor.elapsed = -2 * leaver_lead(coupling->state, i) * coupling->time_unit;
    coupling->sinks->loops->pull(&coupling->field, &visitor, reactions);
}

enum { NOT_LEAVING = -1 };

/* The particles of one leaf are the same on any ranks, so among them plain sums will do. */
static void visit_leaf(const Coupling *coupling, const IndexList *targets, size_t first,
                       int leaving_at, ReactionBlock *reactions, ExactSum *sums)
{
    memset(reactions, 0, coupling->sinks->present.count * sizeof *reactions);
    const uint32_t *items = targets->items;
    for (size_t k = first; k < targets->count && items[k] / LEAF_SIZE == items[first] / LEAF_SIZE;
         k++)
        if (leaving_at == NOT_LEAVING)
            attract_particle(coupling, items[k], reactions);
        else
            release_particle(coupling, items[k], reactions, leaving_at);
    for (size_t slot = 0; slot < coupling->field.count; slot++)
        for (int r = 0; r < REACTIONS; r++)
            exact_sum_add(sums++, reactions[slot / SINK_BLOCK].of[r][slot % SINK_BLOCK]);
}

/* Collective. Returns the sums of all ranks, for each slot. */
static ExactSum *visit_all(const Coupling *coupling, const Simulation *sim,
                           const IndexList *targets, int leaving_at)
{
    size_t count = coupling->field.count * REACTIONS, blocks = coupling->sinks->present.count;
    ExactSum *sums = NEW_ZEROED(ExactSum, count);
#pragma omp parallel if (targets->count > LEAF_SIZE && targets->count * blocks > WORTH_THREADS)
    {
        bool is_first = omp_get_thread_num() == 0;
        ExactSum *mine = is_first ? sums : NEW_ZEROED(ExactSum, count);
        ReactionBlock *reactions = NEW_ARRAY(ReactionBlock, blocks);
#pragma omp for
        for (size_t k = 0; k < targets->count; k++)
            if (k == 0 || targets->items[k] / LEAF_SIZE != targets->items[k - 1] / LEAF_SIZE)
                visit_leaf(coupling, targets, k, leaving_at, reactions, mine);
        if (!is_first) {
#pragma omp critical
            for (size_t k = 0; k < count; k++)
                exact_sum_merge(&sums[k], &mine[k]);
            free(mine);
        }
        free(reactions);
    }
    if (sim->domain.exchange.size > 1)
        exact_sum_reduce(sim->comm, sums, (int)count);
    return sums;
}

/* Collective. Returns the kinetic energy that the sinks gain. */
static double interact(Sinks *sinks, const Simulation *sim, const IndexList *targets,
                       int leaving_at)
{
    const Scales *scales = &sim->state.box.scales;
    const Coupling coupling = {sinks,
                               &sim->state,
                               sinks_field(sinks),
                               gravity_settings(sim->params),
                               scales_unit(scales, 0, 0, 1),
                               scales_unit(scales, 1, 0, -2)};
    ExactSum *sums = visit_all(&coupling, sim, targets, leaving_at);
    double gain = 0;
    for (size_t slot = 0; slot < coupling.field.count; slot++) {
        const ExactSum *of = sums + slot * REACTIONS;
        Sink *sink = sink_at(sinks, (size_t)slot_at(sinks, slot)->owner);
        slot_at(sinks, slot)->well += exact_sum_value(&of[REACTION_WELL]);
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
        interact(sinks, sim, &sim->active.all, NOT_LEAVING);
    if (simulation_is_at_output(sim))
        drop_idle_slots(sinks);
    for (size_t b = 0; b < sinks->present.count; b++)
        ((PastBlock *)rows_at(&sinks->past, b))->at[present_moment(sim)] =
            ((PresentBlock *)rows_at(&sinks->present, b))->places;
    return true;
}

double sinks_release(Sinks *sinks, Simulation *sim, const IndexList *leaving)
{
    return sinks->all.count > 0 ? interact(sinks, sim, leaving, present_moment(sim)) : 0;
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
