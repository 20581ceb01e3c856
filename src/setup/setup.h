/* From a user's parameters to complete settings and the particles that a run starts with. */
#ifndef ASPHODEL_SETUP_SETUP_H
#define ASPHODEL_SETUP_SETUP_H

#include "problems/problem.h"

typedef struct {
    const Problem *problem; /* NULL if the particles come from a file */
    SetHeader source;       /* as the file or the problem has it */
    SetHeader header;       /* of the run: its units, box, boundaries, dimension and start */
    int64_t counts[PARTICLE_TYPES];
    bool is_altered;     /* this restart forces a change of the physics */
    bool box_is_guessed; /* it is periodic only because the file has a box size */
} Setup;

/* Collective. Reads no particles. Checks the settings against each other and against the initial
 * conditions, and suggests to `params` what follows from them: units.length, units.mass,
 * units.time or units.velocity, box.boundaries, box.size, kernel.dim, time.start, hydro.beta,
 * eos.gamma, gravity.constant and output.statistics_interval. */
bool setup_resolve(MPI_Comm comm, Params *params, Setup *setup, Error *error);

/* Collective. The same for a run that has begun: the caller has set `source` and `counts`, and the
 * initial conditions are not opened. */
bool setup_resolve_again(MPI_Comm comm, Params *params, Setup *setup, Error *error);

/* The kernel's keys whose defaults follow from other keys. setup_resolve calls it. */
void setup_suggest_kernel(Params *params);

/* The header of a run whose settings are already complete, such as those of a checkpoint. */
SetHeader setup_header(const Params *params);

/* Collective. This rank's particles in the run's units, with temperatures turned into internal
 * energies. Entropies stay, flagged in the set's header, because they need the density. Suggests
 * the one default that depends on the particles, that of eos.clamp_negative_pressure. */
bool setup_particles(MPI_Comm comm, Params *params, const Setup *setup, ParticleSet *set,
                     Error *error);

/* The internal energy per unit mass of gas at one kelvin, in the run's units. */
double setup_energy_per_kelvin(const Params *params);

#endif
