/* A running simulation. It knows nothing of files. */
#ifndef ASPHODEL_ENGINE_SIMULATION_H
#define ASPHODEL_ENGINE_SIMULATION_H

#include "engine/kick.h"
#include "engine/step_report.h"
#include "physics/diagnostics/diagnostics.h"
#include "physics/gravity/self_gravity.h"

/* With the State's persistent fields, box and clock, this decides all that follows. Each member
 * has a row in job/checkpoint.c. */
typedef struct {
    Epoch epoch;
    int64_t step;
    int64_t updates, updates_at_last_sort; /* of single particles, since the start */
    double first_momenta[4]; /* the total's components and the sum of m |v|, for the diagnostics */
    bool was_altered;        /* a restart has forced a change of the physics */
} History;

/* Points into itself, so it cannot be moved. Between calls, the active particles have finished a
 * step and not begun the next. */
typedef struct {
    MPI_Comm comm;
    const Params *params;
    SetHeader header;
    int64_t counts[PARTICLE_TYPES];
    Isa isa;

    State state;
    History history;
    Domain domain;
    Neighborhood neighborhood;
    Hydro hydro;
    SelfGravity gravity;
    Active active;
    Diagnostics diagnostics; /* only while outputs are written */

    /* Work lost to waiting since the last balancing, beyond the imbalance expected then. */
    double lost_work, expected_imbalance;
    int64_t capped_at_last_warning;

    /* Set it on any rank; after the next step, all see the largest in report.most. */
    int stop_request;
    StepReport report; /* of the last step */
    double phase_start;
} Simulation;

/* Collective. Refuses settings that the engine cannot run. */
bool simulation_check_params(MPI_Comm comm, const Params *params, Error *error);

/* Refuses more particles than the ranks can hold. */
bool simulation_check_ranks(MPI_Comm comm, const int64_t counts[PARTICLE_TYPES], Error *error);

/* Collective. A simulation without particles yet. `params` are complete, and must outlive it. */
Simulation *simulation_create(MPI_Comm comm, const Params *params,
                              const int64_t counts[PARTICLE_TYPES]);
/* Collective. Takes NULL. */
void simulation_free(Simulation *sim);

/* The groups of fields that its particles have. */
unsigned simulation_field_groups(const Simulation *sim);

/* Collective. Takes the particles, frees `set`, and finds the first densities and forces. After
 * STATUS_FAILED, the state can still be viewed. */
bool simulation_start(Simulation *sim, ParticleSet *set, Error *error);

/* Collective. Carries on from a saved state: the caller has set `history` and the State's box,
 * clock and particles, of which each rank holds a share in global order. */
void simulation_resume(Simulation *sim);

/* Collective. One step. If all particles are synchronized, their next meeting is set to `output`,
 * a later time. On failure the state can still be viewed. */
bool simulation_advance(Simulation *sim, double output, Error *error);

/* Collective, when all particles are active. Says for how many h is at its cap, whenever their
 * number has more than doubled. */
void simulation_warn_of_caps(Simulation *sim);

double simulation_time(const Simulation *sim);

/* Whether the last output time has just been reached, or the first step not yet taken. */
static inline bool simulation_is_at_output(const Simulation *sim)
{
    return sim->state.clock.now == sim->history.epoch.stop;
}

static inline bool simulation_has_gas(const Simulation *sim)
{
    return sim->counts[TYPE_GAS] > 0;
}

#endif
