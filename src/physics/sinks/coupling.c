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

/* Gas within so many supports of a sink has neighbors whose kernels reach into it. */
static const double supports_of_influence = 2;

typedef struct Coupling Coupling;
typedef void Visit(const Coupling *coupling, size_t i, ReactionBlock *reactions);

struct Coupling {
    Sinks *sinks;
    const State *state;
    SinkField field;
    size_t first_slot; /* of the field */
    Visit *visit;
    const GravitySettings *gravity;
    double time_unit, acceleration_unit;
    int present_moment;
};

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

static SinkTarget target_of(const Coupling *coupling, size_t i)
{
    const State *state = coupling->state;
    const Particles *particles = &state->particles;
    SinkTarget target = {.mass = particles->mass[i] * state->box.scales.mass,
                         .moment = moment_of(particles->step_begin[i]),
                         .elapsed = time_since_update(state, i) * coupling->time_unit,
                         .least_core = least_core(coupling->gravity, particles->type[i])};
    target.earlier_mass = target.mass;
    predict_for_user(state, i, target.position, target.velocity);
    for (int axis = 0; axis < 3; axis++)
        target.earlier_position[axis] = box_decode(&state->box, axis, particles->position[axis][i],
                                                   state->time - target.elapsed);
    return target;
}

/* Whether the straight path of its step, as the sink saw it, has led into the sink's core and out
 * again. So no gas escapes by sleeping, however fast a sink is flung at it. */
static bool has_passed_through(const Coupling *coupling, const SinkTarget *target, const Sink *sink)
{
    const Box *box = &coupling->state->box;
    const SinkPlaces *earlier = &coupling->field.past[sink->slot / SINK_BLOCK].at[target->moment];
    int64_t k = sink->slot % SINK_BLOCK;
    double end[3], path[3];
    box_separation(box, sink->body.position, target->position, end);
    for (int axis = 0; axis < 3; axis++)
        path[axis] = box_nearest_offset(
            box, axis, end[axis] - (target->earlier_position[axis] - earlier->position[axis][k]));
    double along = vector_dot(end, path), length = vector_dot(path, path),
           core = CERTAIN_SHARE * sink->radius;
    return earlier->pull[k] > 0 && along > 0 && along < length &&
           vector_dot(end, end) - along * (along / length) < core * core;
}

static int32_t contact_of(const Coupling *coupling, const SinkTarget *target)
{
    for (size_t index = 0; index < coupling->sinks->all.count; index++)
        if (has_passed_through(coupling, target, sink_at(coupling->sinks, index)))
            return CONTACT_FIRST_SINK + (int32_t)index;
    return CONTACT_NEAR;
}

static void attract_particle(const Coupling *coupling, size_t i, ReactionBlock *reactions)
{
    const Sinks *sinks = coupling->sinks;
    const State *state = coupling->state;
    const Particles *particles = &state->particles;
    const SinkTarget target = target_of(coupling, i);
    const SinkPull pull = sinks->loops->pull(&coupling->field, &target, reactions);
    for (int axis = 0; axis < 3; axis++)
        particles->next_acceleration[axis][i] +=
            (float)(pull.acceleration[axis] / coupling->acceleration_unit);
    particles->work[i] += work_of_block * (float)sinks->present.count;

    const Passage passage = {.is_gas = particles->type[i] == TYPE_GAS,
                             .speed_squared = vector_dot(target.velocity, target.velocity),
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
    float_column(state, sinks->exposure, 0)[i] =
        (float)MIN(MAX(supports_of_influence - supports, 0), 1);
    sinks_contacts(sinks, state)[i] = pull.is_near ? contact_of(coupling, &target) : CONTACT_NONE;
}

/* A step that takes its mass away and runs backward drops its force, and gives half a kick. */
static void release_particle(const Coupling *coupling, size_t i, ReactionBlock *reactions)
{
    SinkTarget target = target_of(coupling, i);
    target.mass = 0;
    target.moment = coupling->present_moment;
    target.elapsed = -2 * leaver_lead(coupling->state, i) * coupling->time_unit;
    coupling->sinks->loops->pull(&coupling->field, &target, reactions);
}

/* A step without length, from the opposite of its mass to none, adds the force of its last update.
 */
static void introduce_particle(const Coupling *coupling, size_t i, ReactionBlock *reactions)
{
    SinkTarget target = target_of(coupling, i);
    target.earlier_mass = -target.mass;
    target.mass = target.elapsed = 0;
    coupling->sinks->loops->pull(&coupling->field, &target, reactions);
}

/* The particles of one leaf are the same on any ranks, so among them plain sums will do. */
static void visit_leaf(const Coupling *coupling, const IndexList *targets, size_t first,
                       ReactionBlock *reactions, ExactSum *sums)
{
    memset(reactions, 0, blocks_for(coupling->field.count) * sizeof *reactions);
    const uint32_t *items = targets->items;
    for (size_t k = first; k < targets->count && items[k] / LEAF_SIZE == items[first] / LEAF_SIZE;
         k++)
        coupling->visit(coupling, items[k], reactions);
    for (size_t slot = 0; slot < coupling->field.count; slot++)
        for (int r = 0; r < REACTIONS; r++)
            exact_sum_add(sums++, reactions[slot / SINK_BLOCK].of[r][slot % SINK_BLOCK]);
}

/* Collective. Returns the sums of all ranks, for each slot. */
static ExactSum *visit_all(const Coupling *coupling, const Simulation *sim,
                           const IndexList *targets)
{
    size_t count = coupling->field.count * REACTIONS, blocks = blocks_for(coupling->field.count);
    ExactSum *sums = NEW_ZEROED(ExactSum, count);
#pragma omp parallel if (targets->count > LEAF_SIZE && targets->count * blocks > WORTH_THREADS)
    {
        bool is_first = omp_get_thread_num() == 0;
        ExactSum *mine = is_first ? sums : NEW_ZEROED(ExactSum, count);
        ReactionBlock *reactions = NEW_ARRAY(ReactionBlock, blocks);
#pragma omp for
        for (size_t k = 0; k < targets->count; k++)
            if (k == 0 || targets->items[k] / LEAF_SIZE != targets->items[k - 1] / LEAF_SIZE)
                visit_leaf(coupling, targets, k, reactions, mine);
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

static Coupling coupling_of(Sinks *sinks, const Simulation *sim, Visit *visit)
{
    const Scales *scales = &sim->state.box.scales;
    return (Coupling){.sinks = sinks,
                      .state = &sim->state,
                      .field = sinks_field(sinks),
                      .visit = visit,
                      .gravity = gravity_settings(sim->params),
                      .time_unit = scales_unit(scales, 0, 0, 1),
                      .acceleration_unit = scales_unit(scales, 1, 0, -2),
                      .present_moment = present_moment(sim)};
}

/* Collective. Returns the kinetic energy that the sinks gain. */
static double interact(Coupling coupling, const Simulation *sim, const IndexList *targets)
{
    Sinks *sinks = coupling.sinks;
    ExactSum *sums = visit_all(&coupling, sim, targets);
    double gain = 0;
    for (size_t slot = 0; slot < coupling.field.count; slot++) {
        const ExactSum *of = sums + slot * REACTIONS;
        SinkSlot *held = slot_at(sinks, coupling.first_slot + slot);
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
        interact(coupling_of(sinks, sim, attract_particle), sim, &sim->active.all);
    if (simulation_is_at_output(sim))
        drop_idle_slots(sinks);
    for (size_t b = 0; b < sinks->present.count; b++)
        ((PastBlock *)rows_at(&sinks->past, b))->at[present_moment(sim)] =
            ((PresentBlock *)rows_at(&sinks->present, b))->places;
    return true;
}

double sinks_release(Sinks *sinks, Simulation *sim, const IndexList *leaving)
{
    return sinks->all.count > 0 ? interact(coupling_of(sinks, sim, release_particle), sim, leaving)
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

    IndexList staying = {0};
    for (uint32_t i = 0; i < state->particles.count; i++)
        if (state->particles.type[i] != TYPE_NONE && !is_leaving(state, i))
            LIST_APPEND(&staying, i);
    Coupling coupling = coupling_of(sinks, sim, introduce_particle);
    coupling.field = (SinkField){&present, past, 1, sinks->periods};
    coupling.first_slot = (size_t)sink->slot;
    interact(coupling, sim, &staying);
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
