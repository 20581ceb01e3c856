/* The engine and a back end with a test's own module, and no physics. */
#ifndef ASPHODEL_TESTS_ENGINE_FIXTURE_H
#define ASPHODEL_TESTS_ENGINE_FIXTURE_H

#include "backend/cpu/cpu.h"
#include "backend/gpu/gpu.h"
#include "engine/launch.h"
#include "engine/module.h"
#include "particles/box_fit.h"
#include "physics/modules.h"
#include "problem_fixture.h"

/* So that a broken timeline fails, and does not run on. */
enum { MOST_TEST_STEPS = 1000 };

/* In place of KERNEL, for a plain function that serves every instruction set. */
#define PLAIN_KERNEL(name)                                                                         \
    {                                                                                              \
        name, name, name, name                                                                     \
    }

/* Sets the type, position and velocity of the set's i-th particle from its ID. */
typedef void ParticleMaker(ParticleSet *set, size_t i);

typedef struct {
    const Module *module;
    ParticleMaker *make;
    int count;     /* of particles, whose IDs start at 0 */
    bool periodic; /* in the unit cube */
    Isa isa;       /* ISA_DEVICE for the emulated GPU */
    SearchType search;

    Params params; /* engine_open fills the rest */
    Simulation *sim;
    void *self; /* of the module */
} EngineFixture;

/* Collective. A run in three dimensions from time 0 to 1, ready for engine_start. `fixture` must
 * stay where it is. */
static inline void engine_open(EngineFixture *fixture)
{
    MPI_Comm comm = MPI_COMM_WORLD;
    Params *params = &fixture->params;
    physics_register();
    params_init(params);
    params->dimension = 3;
    params->time.start = 0;
    params->time.end = 1;
    params->time.force_factor = 1;
    params->neighbor_search.type = fixture->search;
    const bool on_device = fixture->isa == ISA_DEVICE;
    params->parallel.device = on_device ? DEVICE_EMULATED : DEVICE_CPU;
    ParticleSet set = {.header.dimension = 3};
    for (int axis = 0; axis < 3; axis++) {
        set.header.periodic[axis] = fixture->periodic;
        set.header.box_size[axis] = fixture->periodic ? 1 : 0;
    }
    Span share = comm_share(comm, fixture->count);
    particle_set_allocate(&set, (size_t)share.count);
    int64_t counts[PARTICLE_TYPES] = {0};
    for (size_t i = 0; i < set.count; i++) {
        set.id[i] = (uint64_t)share.first + i;
        set.mass[i] = 1;
        fixture->make(&set, i);
        counts[set.type[i]]++;
    }
    MPI_Allreduce(MPI_IN_PLACE, counts, PARTICLE_TYPES, MPI_INT64_T, MPI_SUM, comm);
    fixture->sim = simulation_create(
        comm, &(SimulationParts){.params = params,
                                 .header = set.header,
                                 .counts = counts,
                                 .modules = {&fixture->module, 1},
                                 .backend = on_device ? gpu_backend_create : cpu_backend_create,
                                 .isa = on_device ? ISA_PORTABLE : fixture->isa});
    fixture->self = plan_module(&fixture->sim->plan, fixture->module);
    fixture->sim->state.support_law = (SupportLaw){.largest = INFINITY};
    simulation_take(fixture->sim, box_fit(comm, &set, 0, params->time.end, 0), &set);
    fetch_all(fixture->sim, TO_CHANGE);
}

/* Collective. Finds the first forces, once the test has set the supports and its own fields. */
static inline void engine_start(Simulation *sim)
{
    Error error = {0};
    if (!simulation_start(sim, &sim->header, &error))
        fail_msg("%s", error.message);
}

/* Collective. Takes one step, or returns false if the run has ended. */
static inline bool engine_step(Simulation *sim)
{
    if (simulation_time(sim) == sim->params->time.end)
        return false;
    assert_true(sim->history.step < MOST_TEST_STEPS);
    Error error = {0};
    if (!simulation_advance(sim, sim->params->time.end, &error))
        fail_msg("%s", error.message);
    return true;
}

static inline void engine_close(EngineFixture *fixture)
{
    simulation_free(fixture->sim);
    params_free(&fixture->params);
}

/* The internal unit of length^a time^b, in the user's units. */
static inline double unit_of(const State *state, int length, int time)
{
    return scales_unit(&state->box.scales, length, 0, time);
}

#endif
