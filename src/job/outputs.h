/* The files that a run writes as it goes. */
#ifndef ASPHODEL_JOB_OUTPUTS_H
#define ASPHODEL_JOB_OUTPUTS_H

#include "job/directory.h"
#include "job/timings.h"

/* How far the files have come. Each member has a row in job/checkpoint.c. */
typedef struct {
    uint64_t identity; /* see run_identity */
    int64_t snapshots, statistics_rows, timings_rows, body_rows;
    double snapshot_time, statistics_time; /* of the last ones */
} OutputCounts;

/* Starts as {0} but for the directory. */
typedef struct {
    Directory *directory;
    FILE *statistics, *timings, *bodies; /* on the first rank */
    OutputCounts written;
    TimingsRow unwritten_steps;
    double next_snapshot_time;
} Outputs;

/* Collective. Records the parameters, and opens the tables after the rows that `written` counts;
 * any later ones go. */
bool outputs_open(Outputs *outputs, const Simulation *sim, Error *error);

void outputs_note_step(Outputs *outputs, const Simulation *sim, double seconds);

/* Collective. Writes whatever is due after a step, or at the start. A snapshot leaves the
 * simulation without its trees until the next step. */
bool outputs_write(Outputs *outputs, Simulation *sim, Error *error);

/* Collective. A snapshot of the present state, which belongs to no run's directory. */
bool outputs_write_snapshot(const Simulation *sim, const char *path, Error *error);
/* Collective. One in the directory. */
bool outputs_add_snapshot(const Outputs *outputs, const Simulation *sim, const char *name,
                          Error *error);

/* How many snapshots follow one at `time`. */
int64_t outputs_snapshots_after(const Params *params, double time);

/* Collective. Puts the tables on disk, as they must be before a checkpoint counts their rows. */
bool outputs_sync(Outputs *outputs, const Simulation *sim, Error *error);

/* Collective. Keeps an earlier error. */
bool outputs_close(Outputs *outputs, const Simulation *sim, Error *error);

#endif
