/* The progress line: redrawn on a terminal, and ever sparser in a log file. */
#ifndef ASPHODEL_RUN_PROGRESS_H
#define ASPHODEL_RUN_PROGRESS_H

#include "run/simulation.h"

typedef struct {
    bool on_terminal;
    double wall_start, wall_shown;
    double time_start;
    int64_t updates_start;
    int64_t lap_step; /* since when the pace is measured */
    double lap_time;
    bool has_warned;
} Progress;

Progress progress_begin(const Simulation *sim);

/* Collective, after every step; prints if it is time to. */
void progress_show(Progress *progress, const Simulation *sim);

#endif
