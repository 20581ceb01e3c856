/* Warnings of a run that goes on, but not as its user will have hoped. */
#ifndef ASPHODEL_JOB_HEALTH_H
#define ASPHODEL_JOB_HEALTH_H

#include "engine/simulation.h"

typedef struct {
    int64_t lap_step; /* since when the mean step is measured */
    double lap_time;
    double longest_step, step_at_warning;
    double remoteness_to_warn_at;
} Health;

/* Collective. */
Health health_begin(const Simulation *sim);

/* Collective, after every step. */
void health_check(Health *health, const Simulation *sim);

#endif
