/* The files that a run writes as it goes. */
#ifndef ASPHODEL_RUN_OUTPUTS_H
#define ASPHODEL_RUN_OUTPUTS_H

#include "run/timings.h"

/* Starts as {0}. */
typedef struct {
    FILE *statistics, *timings; /* on the first rank */
    int64_t snapshots;          /* written so far */
    double statistics_time;     /* of the last row */
} Outputs;

/* Collective. Empties the output directory and starts its files. */
bool outputs_open(Outputs *outputs, const Simulation *sim, Error *error);

/* Collective. Writes whatever is due after a step, or at the start. */
bool outputs_write(Outputs *outputs, const Simulation *sim, Error *error);

/* Collective. A snapshot of the present state under any name, in or outside the directory. */
bool outputs_write_snapshot(const Simulation *sim, const char *path, Error *error);

/* Collective. `status` is the word for the status file. Keeps an earlier error. */
bool outputs_close(Outputs *outputs, const Simulation *sim, const char *status, Error *error);

#endif
