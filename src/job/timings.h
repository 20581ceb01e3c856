/* Where the time goes: the rows of timings.csv, and the summary at the end of a run. */
#ifndef ASPHODEL_JOB_TIMINGS_H
#define ASPHODEL_JOB_TIMINGS_H

#include <stdio.h>

#include "engine/simulation.h"

enum { TIME_BINS = 52 };

/* Of one or more steps; starts as {0}. */
typedef struct {
    StepReport total;
    int64_t steps;
    double seconds;
    int64_t last_step;
    double last_time;
    int deepest_bin;
} TimingsRow;

/* Of the steps since this job began; starts as {0}. */
typedef struct {
    TimingsRow all;
    /* By time_bin. */
    double steps_in_bin[TIME_BINS], active_in_bin[TIME_BINS];
} Timings;

/* Both after a step that took `seconds`. */
void timings_row_add(TimingsRow *row, const Simulation *sim, double seconds);
void timings_add(Timings *timings, const Simulation *sim, double seconds);

/* Rows cover ever more steps, so that the file grows only with their logarithm. */
bool timings_row_ends_at(int64_t step);

/* The caller frees it. */
char *timings_header(const Plan *plan);
void timings_print_row(FILE *stream, const TimingsRow *row, const Simulation *sim);

/* Collective. */
void timings_log_summary(const Timings *timings, const Simulation *sim);

#endif
