/* From complete settings to a running simulation, with all physics and a back end. */
#ifndef ASPHODEL_SETUP_SIMULATION_H
#define ASPHODEL_SETUP_SIMULATION_H

#include "engine/simulation.h"
#include "setup/setup.h"

/* Collective. Refuses settings that cannot be run. */
bool setup_check(MPI_Comm comm, const Params *params, Error *error);

/* Collective. Refuses a run on GPUs that these nodes cannot give. setup_create needs this. */
bool setup_check_device(MPI_Comm comm, const Params *params, Error *error);

/* Refuses more particles than the ranks can hold. */
bool setup_check_ranks(MPI_Comm comm, const int64_t counts[PARTICLE_TYPES], Error *error);

/* Collective. A simulation without particles yet, of a run that began with `counts`. `params` are
 * complete, and must outlive it. */
Simulation *setup_create(MPI_Comm comm, const Params *params, const int64_t counts[PARTICLE_TYPES]);

/* Collective. The same whatever parallel.device says, for work other than a run's steps. */
Simulation *setup_create_on_cpu(MPI_Comm comm, const Params *params,
                                const int64_t counts[PARTICLE_TYPES]);

/* Says where the steps are taken and why, if there was a choice. */
void setup_log_device(const Simulation *sim);

/* Collective. Takes the particles, frees `set`, and finds the first densities and forces. After
 * STATUS_FAILED, the state can still be viewed. */
bool setup_start(Simulation *sim, ParticleSet *set, Error *error);

/* Collective. All of the above, from settings as the user gave them, which it completes. NULL on
 * failure. */
Simulation *setup_simulation(MPI_Comm comm, Params *params, Error *error);

#endif
