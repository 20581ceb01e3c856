/* From complete settings to a running simulation, with all physics and a back end. */
#ifndef ASPHODEL_SETUP_SIMULATION_H
#define ASPHODEL_SETUP_SIMULATION_H

#include "engine/simulation.h"
#include "setup/setup.h"

/* Collective. Refuses settings that cannot be run. */
bool setup_check(MPI_Comm comm, const Params *params, Error *error);

/* Refuses more particles than the ranks can hold. */
bool setup_check_ranks(MPI_Comm comm, const int64_t counts[PARTICLE_TYPES], Error *error);

/* Collective. A simulation without particles yet, of a run that began with `counts`. `params` are
 * complete, and must outlive it. */
Simulation *setup_create(MPI_Comm comm, const Params *params, const int64_t counts[PARTICLE_TYPES]);

/* Collective. Takes the particles, frees `set`, and finds the first densities and forces. After
 * STATUS_FAILED, the state can still be viewed. */
bool setup_start(Simulation *sim, ParticleSet *set, Error *error);

/* Collective. All of the above, from settings as the user gave them, which it completes. NULL on
 * failure. */
Simulation *setup_simulation(MPI_Comm comm, Params *params, Error *error);

#endif
