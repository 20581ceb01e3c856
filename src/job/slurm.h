/* What Slurm says about the job that this process is part of. */
#ifndef ASPHODEL_JOB_SLURM_H
#define ASPHODEL_JOB_SLURM_H

/* Infinite outside a job, without a time limit, or (with a warning) if Slurm does not answer. */
double slurm_seconds_left(void);

#endif
