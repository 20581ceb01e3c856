/* The progress line: redrawn on a terminal, and ever sparser in a log file. */
#ifndef ASPHODEL_JOB_PROGRESS_H
#define ASPHODEL_JOB_PROGRESS_H

#include "engine/simulation.h"
#include "job/pace.h"

typedef struct {
    bool on_terminal;
    double wall_start, wall_shown;
    int64_t updates_start;
    Pace pace;
} Progress;

Progress progress_begin(const Simulation *sim);

/* After every step; prints if it is time to. */
void progress_show(Progress *progress, const Simulation *sim);

#endif
