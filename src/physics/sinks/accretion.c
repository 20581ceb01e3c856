#include "physics/sinks/accretion.h"

#include "base/geometry.h"
#include "engine/launch.h"
#include "engine/population.h"
#include "engine/statistics.h"
#include "physics/gravity/moments.h"
#include "physics/gravity/settings.h"
#include "physics/sinks/coupling.h"
#include "physics/sinks/creation.h"
#include "physics/sinks/prospects.h"

enum { NO_SINK = -1 };

typedef struct {
    int64_t sink; /* its index; that of a new sink is beyond those that there are */
    Body gas;
    double lead;      /* see leaver_lead */
    double softening; /* the radius of its spline, with self-gravity */
} Capture;

typedef LIST_OF(Capture) Captures;

static Body body_of(const State *state, size_t i)
{
    Body gas = {.id = state->particles.id[i],
                .mass = state->particles.mass[i] * state->box.scales.mass};
    predict_for_user(state, i, gas.position, gas.velocity);
    return gas;
}

/* Gas goes to the sink to which it is most bound, of those that have it for certain, and else of
 * all. The latter takes it if it is bound, within the radius, and has too little angular momentum
 * for a circular orbit there. */
static int64_t choose_sink(const Sinks *sinks, const State *state, size_t i)
{
    const Body gas = body_of(state, i);
    int64_t crossed = contacts_in(state, sinks->contact)[i] - CONTACT_FIRST_SINK;
    int64_t certain = NO_SINK, likely = NO_SINK;
    double least_of_certain = INFINITY, least = 0;
    for (int64_t index = 0; index < (int64_t)sinks->all.count; index++) {
        const Sink *sink = sink_at(sinks, (size_t)index);
        double offset[3], relative[3], momentum[3];
        box_separation(&state->box, sink->body.position, gas.position, offset);
        for (int axis = 0; axis < 3; axis++)
            relative[axis] = gas.velocity[axis] - sink->body.velocity[axis];
        vector_cross(offset, relative, momentum);
        double r = vector_length(offset), pull = sinks->constant * sink->body.mass;
        double energy = vector_dot(relative, relative) / 2 - pull / r;
        bool is_certain =
            index == crossed || r < MAX(CERTAIN_SHARE * sink->radius, sink->birth_radius);
        if (is_certain && energy < least_of_certain) {
            least_of_certain = energy;
            certain = index;
        }
        if (energy < least) {
            least = energy;
            likely = r < sink->radius && vector_dot(momentum, momentum) < pull * sink->radius
                         ? index
                         : NO_SINK;
        }
    }
    return certain != NO_SINK ? certain : likely;
}

static void take(const Simulation *sim, size_t i, int64_t sink, Captures *captures)
{
    const State *state = &sim->state;
    const Scales *scales = &state->box.scales;
    const GravitySettings *gravity = gravity_settings(sim->params);
    Capture capture = {sink, body_of(state, i),
                       leaver_lead(state, i) * scales_unit(scales, 0, 0, 1),
                       gravity->adaptive_softening ? state->particles.support[i] * scales->length
                       : gravity->self ? SPLINE_PER_PLUMMER * gravity->softening[TYPE_GAS]
                                       : 0};
    for (int axis = 0; axis < 3; axis++)
        capture.gas.velocity[axis] +=
            state->particles.acceleration[axis][i] * leaver_lead(state, i) * scales->velocity;
    LIST_APPEND(captures, capture);
    state->particles.flags[i] |= FLAG_REMOVE | FLAG_ACCRETED | FLAG_JOINED;
}

static void take_contacts(const Sinks *sinks, Simulation *sim, Captures *captures)
{
    const State *state = &sim->state;
    IndexList gas = select_flagged(sim, active_gas(&sim->active), FLAG_NEAR_SINK);
    fetch_particles(sim, &gas, TO_CHANGE);
    for (size_t k = 0; k < gas.count; k++) {
        size_t i = gas.items[k];
        if (state->particles.flags[i] & FLAG_REMOVE)
            continue;
        int64_t sink = choose_sink(sinks, state, i);
        if (sink != NO_SINK)
            take(sim, i, sink, captures);
    }
    LIST_FREE(&gas);
}

/* For one sink, any order will do that does not depend on the ranks. */
static int by_content(const void *first, const void *second)
{
    int64_t a = ((const Capture *)first)->sink, b = ((const Capture *)second)->sink;
    return a != b ? (a < b ? -1 : 1) : memcmp(first, second, sizeof(Capture));
}

/* The engine books each with the whole energy of its bonds, and so those among them twice. */
static double energy_among(const Sinks *sinks, const Box *box, const Capture *captures,
                           size_t count)
{
    SoftMass *masses = NEW_ZEROED(SoftMass, count);
    const Scales *scales = &box->scales;
    for (size_t k = 0; k < count; k++) {
        masses[k].mass = (float)(captures[k].gas.mass / scales->mass);
        masses[k].softening = (float)(captures[k].softening / scales->length);
        double offset[3];
        box_separation(box, captures[0].gas.position, captures[k].gas.position, offset);
        for (int axis = 0; axis < 3; axis++)
            masses[k].position[axis] = offset[axis] / scales->length;
    }
    double depth = sinks->loops->binding(masses, count);
    free(masses);
    return -sinks->constant * depth * scales->mass * scales->mass / scales->length;
}

static void take_back_lead(const Sink *sink, double lead, double velocity[3])
{
    for (int axis = 0; axis < 3; axis++)
        velocity[axis] -= sink->force[axis] / sink->body.mass * lead;
}

/* With self-gravity, the other particles go on feeling the gas until their steps end, and so the
 * sink goes on feeling them in its place. That share of the gas's lead is then not needed. */
static double add_gas(Sinks *sinks, const Simulation *sim, const Capture *capture)
{
    size_t index = (size_t)capture->sink;
    Sink *sink = sink_at(sinks, index);
    bool attracts = gravity_settings(sim->params)->self;
    double mass = sink->body.mass;
    Body gas = capture->gas;
    if (attracts)
        take_back_lead(sink, capture->lead, gas.velocity);
    double gain = sinks_absorb(sinks, &sim->state.box, index, &gas);
    if (attracts)
        sinks_scale_past(sinks, index, sink->body.mass / mass);
    sink->accreted_since_row += gas.mass;
    return gain;
}

/* Collective. Returns the energy that the sinks gain. */
static double swallow(Sinks *sinks, Simulation *sim, const Captures *mine, const Seeds *seeds)
{
    const Box *box = &sim->state.box;
    size_t count = mine->count, old_count = sinks->all.count;
    Capture *captures = comm_gather(sim->comm, mine->items, sizeof(Capture), &count);
    qsort(captures, count, sizeof(Capture), by_content);
    double gain =
        gravity_settings(sim->params)->self ? energy_among(sinks, box, captures, count) : 0;
    for (const Capture *capture = captures; capture < captures + count; capture++) {
        size_t index = (size_t)capture->sink;
        if (index < old_count) {
            gain += add_gas(sinks, sim, capture);
            continue;
        }
        sinks_create(sinks, sim, &capture->gas, &seeds->items[index - old_count]);
        sinks_introduce(sinks, sim, index);
        Sink *sink = sink_at(sinks, index);
        take_back_lead(sink, capture->lead, sink->body.velocity);
        gain += sinks_energy_of(sinks, box, index);
    }
    free(captures);
    return gain;
}

bool sinks_accrete(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Sinks *sinks = self;
    /* The first snapshot shows all of the initial conditions. */
    if (sim->history.step == 0 || total_count(sim->counts) == 0)
        return true;
    Captures captures = {0};
    sinks_flag_prospects(sinks, sim);
    take_contacts(sinks, sim, &captures);
    for (size_t index = 0; index < sinks->all.count; index++)
        if (sim->state.time >= sink_at(sinks, index)->birth_end)
            sink_at(sinks, index)->birth_radius = 0;
    Seeds seeds = sinks_find_seeds(sinks, sim);
    for (size_t k = 0; k < seeds.count; k++)
        if (seeds.items[k].rank == sim->domain.exchange.rank) {
            fetch_particles(sim, &(IndexList){&seeds.items[k].index, 1, 1}, TO_CHANGE);
            take(sim, seeds.items[k].index, (int64_t)(sinks->all.count + k), &captures);
        }

    IndexList leaving = select_flagged(sim, &sim->active.all, FLAG_REMOVE);
    if (exchange_any(&sim->domain.exchange, leaving.count > 0)) {
        double gain = sinks_release(sinks, sim, &leaving);
        statistics_book_gain(sim, gain + swallow(sinks, sim, &captures, &seeds));
    }
    LIST_FREE(&leaving);
    LIST_FREE(&seeds);
    LIST_FREE(&captures);
    return true;
}
