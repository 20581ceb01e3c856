/* Where the time goes: the rows of timings.csv, and the summary at the end of a run. */
#ifndef ASPHODEL_RUN_TIMINGS_H
#define ASPHODEL_RUN_TIMINGS_H

#include <stdio.h>

#include "run/simulation.h"

enum { TIME_BINS = 52 };

/* Of the steps since this job began; starts as {0}. */
typedef struct {
    StepReport total;
    int64_t steps;
    double seconds;
    /* By time_bin. */
    double steps_in_bin[TIME_BINS], active_in_bin[TIME_BINS];
} Timings;

/* After a step that took `seconds`. */
void timings_add(Timings *timings, const Simulation *sim, double seconds);

void timings_print_header(FILE *stream);
void timings_print_row(FILE *stream, const Simulation *sim, double seconds);

void timings_log_summary(const Timings *timings, const Simulation *sim);

#endif
