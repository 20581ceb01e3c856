/* What the user, the terminal or the batch system asks of a run by signal. */
#ifndef ASPHODEL_JOB_SIGNALS_H
#define ASPHODEL_JOB_SIGNALS_H

/* Call before any library is initialized: UCX takes SIGHUP as it is loaded, even under nohup. */
void signals_note_inherited(void);

/* Call before MPI_Init, because Slurm's warning may come during start-up, and again after it,
 * because network libraries take signals for themselves. */
void signals_install(void);

/* The last signal that asked this rank to stop, or 0. */
int signals_received(void);

/* Of one of those, such as "SIGTERM". */
const char *signal_name(int number);

#endif
