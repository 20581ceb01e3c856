/* What a step did, on all ranks together. One reduction per step carries all of it. */
#ifndef ASPHODEL_ENGINE_STEP_REPORT_H
#define ASPHODEL_ENGINE_STEP_REPORT_H

#include "base/exchange.h"
#include "engine/plan.h"

/* All are doubles, which hold counts exactly. */
typedef struct {
    struct {
        double seconds[MOST_TIMERS], counters[MOST_COUNTERS]; /* as the plan names them */
        double active, removed, spawned, work, pairs, pair_lanes, halo_particles, messages, bytes;
    } sum;
    struct {
        double work, pairs, bytes, collectives, list_builds;
        double fault;           /* see gravest_fault */
        double box_is_outgrown; /* 0 or 1 */
        double finishes;        /* likewise; see FLAG_FINISH */
        double stop_request;    /* the caller's; see Simulation.stop_request */
    } most;
} StepReport;

/* Collective. */
void step_report_reduce(Exchange *exchange, StepReport *report);

/* Adds up the sums, and the largest values too. */
void step_report_accumulate(StepReport *total, const StepReport *step);

#endif
