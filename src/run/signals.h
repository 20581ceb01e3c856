/* What the user or the batch system asks of a run by signal. */
#ifndef ASPHODEL_RUN_SIGNALS_H
#define ASPHODEL_RUN_SIGNALS_H

/* Call before MPI_Init: Slurm's warning may come during start-up. */
void signals_install(void);

/* The last of SIGUSR1, SIGTERM and SIGINT that reached this rank, or 0. */
int signals_received(void);

#endif
