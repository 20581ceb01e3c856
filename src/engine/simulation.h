/* A running simulation. It knows nothing of files, and of physics only what its modules plan. */
#ifndef ASPHODEL_ENGINE_SIMULATION_H
#define ASPHODEL_ENGINE_SIMULATION_H

#include "engine/backend.h"
#include "engine/step_report.h"
#include "engine/timeline.h"

/* After FLAG_FINISH, the next step ends the steps of all, as an output time does. */
enum { ENDING_NONE, ENDING_ASKED, ENDING_REACHED };

/* With the State's saved columns, box and clock, and what the plan saves, this decides all that
 * follows. Each member has a row in job/checkpoint.c. */
typedef struct {
    Epoch epoch;
    int64_t stride_begin, stride_end; /* in ticks; see engine/stride.h */
    int64_t step;
    int64_t updates, updates_at_last_sort; /* of single particles, since the start */
    int64_t first_counts[PARTICLE_TYPES];
    uint64_t largest_id; /* that the run has had */
    int ending;          /* see ENDING_NONE */
    bool
        was_altered; /* a restart has forced a change of the physics, or an edit of the particles */
    /* The next step ends the steps of all. After an edit, so that a series of edits in every step
     * finds particles at the ends of their steps, and not only ever predicted. */
    bool meets_next;
} History;

/* Points into itself, so it cannot be moved. Between calls, the active particles have finished a
 * step and not begun the next. */
struct Simulation {
    MPI_Comm comm;
    const Params *params;
    SetHeader header;
    int64_t counts[PARTICLE_TYPES]; /* now, without the bodies */
    Isa isa;
    Plan plan;
    State state;
    History history;
    Domain domain;
    Backend *backend;
    bool works_on_host; /* see host_work_begin */
    int64_t rebuilds;   /* how often the leaves, the box or the tick have been new */
    Active active;
    double step_length; /* of the present step, in the user's units */
    /* STAGE_BETWEEN may lower it to a tick at which the clock has to stop. Fixed steps do not. */
    int64_t appointment;
    Rows *view_spans;              /* room for simulation_view */
    const SetHeader *first_header; /* during STAGE_START, that of the particles as they came */

    const Record *bare_record;  /* of no fields */
    double *removed, *accreted; /* how much of each total has left; see engine/statistics.h */
    bool is_measured;           /* since the last step */

    /* Work lost to waiting since the last balancing, beyond the imbalance expected then. */
    double lost_work, expected_imbalance;

    /* Set it on any rank; after the next step, all see the largest in report.most. */
    int stop_request;
    StepReport report; /* of the last step */
    int halo_timer, wait_timer;
    double timer_start;
};

/* What a simulation is made of. `params` are complete, and must outlive it. */
typedef struct {
    const Params *params;
    SetHeader header;
    const int64_t *counts; /* of each type, at the start of the run */
    ModuleList modules;
    BackendFactory *backend;
    Isa isa;
} SimulationParts;

/* Collective. A simulation without particles yet. */
Simulation *simulation_create(MPI_Comm comm, const SimulationParts *parts);

/* Collective. Takes NULL. */
void simulation_free(Simulation *sim);

/* Collective. Takes the particles into a `box` that fits them, frees `set`, and sorts them. From
 * here on, the host has to fetch them: see engine/fetch.h. */
void simulation_take(Simulation *sim, Box box, ParticleSet *set);

/* Collective, after simulation_take of a set with this `header`. Finds the first forces. After
 * STATUS_FAILED, the state can still be viewed. */
bool simulation_start(Simulation *sim, const SetHeader *header, Error *error);

/* Collective. Carries on from a saved state: the caller has set `counts`, `history`, what the plan
 * saves, and the State's box, clock and particles, of which each rank holds a share in order. */
bool simulation_resume(Simulation *sim, Error *error);

/* Collective. One step. If all particles are synchronized, their next meeting is set to `output`,
 * a later time. On failure the state can still be viewed. */
bool simulation_advance(Simulation *sim, double output, Error *error);

/* Collective. Runs STAGE_MEASURE, whose results hold until the next step. */
void simulation_measure(Simulation *sim);

static inline double simulation_time(const Simulation *sim)
{
    return sim->state.time;
}

/* After the clock has moved, or the box is new: the user's time, and all that follows from it. */
void simulation_set_time(Simulation *sim, double time);

/* Whether the last output time has just been reached, or the first step not yet taken. */
static inline bool simulation_is_at_output(const Simulation *sim)
{
    return sim->state.clock.now == sim->history.epoch.stop;
}

static inline size_t simulation_body_count(const Simulation *sim)
{
    return sim->plan.bodies.rows ? sim->plan.bodies.rows->count : 0;
}

static inline const Body *simulation_body(const Simulation *sim, size_t index)
{
    return rows_at(sim->plan.bodies.rows, index);
}

/* Removed particles keep their places in the order until the next sort. */
static inline int64_t simulation_removed_places(const Simulation *sim)
{
    return sim->domain.total - total_count(sim->counts);
}

/* Whether the last step has found the forces on all particles that there are now, from those. */
static inline bool simulation_updated_all(const Simulation *sim)
{
    const StepReport *report = &sim->report;
    return report->sum.active == (double)total_count(sim->counts) &&
           report->sum.removed + report->sum.spawned == 0;
}

#endif
