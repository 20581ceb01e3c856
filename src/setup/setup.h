/* From a user's parameters to complete settings and the particles that a run starts with. */
#ifndef ASPHODEL_SETUP_SETUP_H
#define ASPHODEL_SETUP_SETUP_H

#include "engine/plan.h"
#include "problems/problem.h"

typedef struct {
    const Problem *problem; /* NULL if the particles come from a file */
    SetHeader source;       /* as the file or the problem has it */
    SetHeader header;       /* of the run: its units, box, boundaries, dimension and start */
    int64_t counts[PARTICLE_TYPES];
    bool joins;          /* its particles are added to a run that has begun */
    bool is_altered;     /* this restart forces a change of the physics */
    bool box_is_guessed; /* it is periodic only because the file has a box size */
} Setup;

/* Collective. Reads no particles. Checks the settings against each other and against the initial
 * conditions, and suggests to `params` what follows from them: the units, the box, the dimension,
 * the start and the modules' defaults. */
bool setup_resolve(MPI_Comm comm, Params *params, Setup *setup, Error *error);

/* Collective. The same for a run that has begun: the caller has set `source` and `counts`, and the
 * initial conditions are not opened. */
bool setup_resolve_again(MPI_Comm comm, Params *params, Setup *setup, Error *error);

/* The header of a run whose settings are already complete, such as those of a checkpoint. */
SetHeader setup_header(const Params *params);

/* Collective. This rank's particles in the run's units, with the inputs of `plan`, which must
 * outlive them. Temperatures become internal energies. Entropies stay, flagged in the set's header,
 * because they need the density. The modules then prepare them, and may suggest defaults that
 * depend on the particles. */
bool setup_particles(MPI_Comm comm, Params *params, const Setup *setup, const Plan *plan,
                     ParticleSet *set, Error *error);

/* Collective. The same from the file that `setup` describes, before the modules see them. */
bool setup_read_particles(MPI_Comm comm, const Params *params, const Setup *setup, const Plan *plan,
                          const char *path, ParticleSet *set, Error *error);

#endif
