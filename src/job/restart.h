/* What --restart makes of an output directory. */
#ifndef ASPHODEL_JOB_RESTART_H
#define ASPHODEL_JOB_RESTART_H

#include "job/checkpoint_files.h"

typedef struct {
    Slot slot; /* SLOT_NONE if there is no checkpoint */
    Checkpoint checkpoint;
    bool was_finished;
    bool may_start_afresh; /* nothing is there, or a run that broke off */
    double finished_time;
} Restart;

/* Collective. Changes nothing. The caller frees the checkpoint. */
bool restart_find(MPI_Comm comm, const Directory *directory, Restart *restart, Error *error);

/* These two take complete parameters. */
bool restart_has_nothing_to_do(const Restart *restart, const Params *params);
/* Refuses an end that lies behind, and to start afresh over a run that has lost its checkpoint. */
bool restart_check(const Restart *restart, const Params *params, Error *error);

/* Collective. Takes a new simulation and its outputs back to the checkpoint. Changes no file. */
bool restart_resume(const Restart *restart, Simulation *sim, Outputs *outputs, Error *error);

#endif
