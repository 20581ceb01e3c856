/* What a step did, on all ranks together. One reduction per step carries all of it. */
#ifndef ASPHODEL_ENGINE_STEP_REPORT_H
#define ASPHODEL_ENGINE_STEP_REPORT_H

#include "base/exchange.h"

typedef enum {
    PHASE_KICK,
    PHASE_LIMITER,
    PHASE_TREE,
    PHASE_DOMAIN,
    PHASE_DENSITY,
    PHASE_FORCES,
    PHASE_GRAVITY,
    PHASE_HALO,
    PHASE_WAIT,
    PHASE_COUNT
} Phase;

extern const char *const phase_names[PHASE_COUNT];

/* All are doubles, which hold counts exactly. */
typedef struct {
    struct {
        double seconds[PHASE_COUNT];
        double active, work, pairs, interactions, halo_particles, messages, bytes;
    } sum;
    struct {
        double work, pairs, collectives, list_builds;
        double fault;           /* a FaultKind */
        double box_is_outgrown; /* 0 or 1 */
        double stop_request;    /* the caller's; see Simulation.stop_request */
    } most;
} StepReport;

/* Collective. */
void step_report_reduce(Exchange *exchange, StepReport *report);

/* Adds up the sums, and the largest values too. */
void step_report_accumulate(StepReport *total, const StepReport *step);

#endif
