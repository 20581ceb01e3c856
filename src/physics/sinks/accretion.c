#include "physics/sinks/accretion.h"

#include "base/geometry.h"
#include "engine/launch.h"
#include "engine/population.h"
#include "engine/statistics.h"
#include "physics/sinks/coupling.h"
#include "physics/sinks/creation.h"

enum { NO_SINK = -1 };

typedef struct {
    int64_t sink; /* its index; that of a new sink is beyond those that there are */
    Body gas;
} Morsel;

typedef LIST_OF(Morsel) Morsels;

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
    int64_t crossed = sinks_contacts(sinks, state)[i] - CONTACT_FIRST_SINK;
    int64_t certain = NO_SINK, likely = NO_SINK;
    double least_of_certain = INFINITY, least = 0;
    for (int64_t index = 0; index < (int64_t)sinks->all.count; index++) {
        const Sink *sink = sink_at(sinks, (size_t)index);
        double offset[3], relative[3], momentum[3];
        sink_offset(sink, &state->box, gas.position, offset);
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

static void take(const State *state, size_t i, int64_t sink, Morsels *morsels)
{
    Morsel morsel = {sink, body_of(state, i)};
    for (int axis = 0; axis < 3; axis++)
        morsel.gas.velocity[axis] += state->particles.acceleration[axis][i] *
                                     leaver_lead(state, i) * state->box.scales.velocity;
    LIST_APPEND(morsels, morsel);
    state->particles.flags[i] |= FLAG_REMOVE | FLAG_ACCRETED | FLAG_JOINED;
}

static void take_contacts(const Sinks *sinks, const Simulation *sim, Morsels *morsels)
{
    const State *state = &sim->state;
    const IndexList *gas = active_gas(&sim->active);
    for (size_t k = 0; k < gas->count && sinks->all.count > 0; k++) {
        size_t i = gas->items[k];
        if (sinks_contacts(sinks, state)[i] == CONTACT_NONE ||
            state->particles.flags[i] & FLAG_REMOVE)
            continue;
        int64_t sink = choose_sink(sinks, state, i);
        if (sink != NO_SINK)
            take(state, i, sink, morsels);
    }
}

/* Any order will do that does not depend on the ranks. */
static int by_content(const void *first, const void *second)
{
    return memcmp(first, second, sizeof(Morsel));
}

/* Returns the energy that the sinks gain. */
static double swallow(Sinks *sinks, const Simulation *sim, const Morsels *mine, const Seeds *seeds)
{
    size_t count = mine->count, old_count = sinks->all.count;
    Morsel *morsels = comm_gather(sim->comm, mine->items, sizeof(Morsel), &count);
    qsort(morsels, count, sizeof(Morsel), by_content);
    double gain = 0;
    for (const Morsel *morsel = morsels; morsel < morsels + count; morsel++) {
        size_t index = (size_t)morsel->sink;
        if (index >= old_count) {
            gain += sinks_found(sinks, sim, &morsel->gas, &seeds->items[index - old_count]);
            continue;
        }
        gain += sinks_absorb(sinks, &sim->state.box, index, &morsel->gas);
        sink_at(sinks, index)->accreted_since_row += morsel->gas.mass;
    }
    free(morsels);
    return gain;
}

bool sinks_accrete(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Sinks *sinks = self;
    /* The first snapshot shows all of the initial conditions. */
    if (sim->history.step == 0 || total_count(sim->counts) == 0)
        return true;
    Morsels morsels = {0};
    take_contacts(sinks, sim, &morsels);
    for (size_t index = 0; index < sinks->all.count; index++)
        if (sim->state.time >= sink_at(sinks, index)->birth_end)
            sink_at(sinks, index)->birth_radius = 0;
    Seeds seeds = sinks_find_seeds(sinks, sim);
    for (size_t k = 0; k < seeds.count; k++)
        if (seeds.items[k].rank == sim->domain.exchange.rank)
            take(&sim->state, seeds.items[k].index, (int64_t)(sinks->all.count + k), &morsels);

    IndexList leaving = select_flagged(sim, &sim->active.all, FLAG_REMOVE);
    if (exchange_any(&sim->domain.exchange, leaving.count > 0)) {
        double gain = sinks_release(sinks, sim, &leaving);
        statistics_book_gain(sim, gain + swallow(sinks, sim, &morsels, &seeds));
    }
    LIST_FREE(&leaving);
    LIST_FREE(&seeds);
    LIST_FREE(&morsels);
    return true;
}
