/* When to write a checkpoint, and when to stop. None of this changes a result. */
#ifndef ASPHODEL_JOB_TRIGGERS_H
#define ASPHODEL_JOB_TRIGGERS_H

#include <signal.h>

#include "engine/simulation.h"
#include "job/directory.h"

/* Where ranks differ, the later one wins. All after TRIGGER_INTERVAL stop the run. */
typedef enum {
    TRIGGER_NONE,
    TRIGGER_INTERVAL,
    TRIGGER_WALL_LIMIT,
    TRIGGER_WARNING_FILE,
    TRIGGER_SIGNAL, /* plus its number */
    TRIGGER_STOP_FILE = TRIGGER_SIGNAL + NSIG
} Trigger;

/* Times are the first rank's MPI_Wtime. */
typedef struct {
    const Params *params;
    const Directory *directory;
    const char *warning_file; /* by which a job script says that the time is nearly up; or NULL */
    bool keeps_time;          /* on the first rank */
    double job_start, deadline;
    double last_checkpoint, write_seconds;
    double last_poll, longest_pause; /* between two polls */
    double last_look;                /* for the two files */
    bool saw_stop_file, saw_warning_file;
} Triggers;

/* Not collective. The wall limit counts from `job_start`. */
Triggers triggers_create(const Simulation *sim, const Directory *directory, double job_start);

/* What this rank asks for now. Call at least once a step. */
Trigger triggers_poll(Triggers *triggers);

/* Collective, after a step and its output: what all ranks do. */
Trigger triggers_agree(Triggers *triggers, const Simulation *sim);

/* Notes a checkpoint that has just been written. The stop file goes once it has been obeyed. */
void triggers_note_checkpoint(Triggers *triggers, Trigger cause, double seconds);

/* Of one that stops the run, such as "the stop file". */
const char *trigger_name(Trigger trigger);

#endif
