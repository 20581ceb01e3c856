/* Particles leave and join a run when a pass has flagged them after the kick. Both calls are
 * collective, and give the same result on any number of ranks. */
#ifndef ASPHODEL_ENGINE_POPULATION_H
#define ASPHODEL_ENGINE_POPULATION_H

#include "engine/simulation.h"

/* Books what the active particles with FLAG_REMOVE take along, and turns them into TYPE_NONE. They
 * keep their places until the next sort. */
void population_remove(Simulation *sim);

/* Appends a copy of each active particle with FLAG_SPAWN, and runs STAGE_SPAWNED. Only there may a
 * pass change a type. It may also set FLAG_REMOVE, but not FLAG_SPAWN again. The copies' IDs go on
 * from the run's largest, in the order of their originals. A sort has to follow. */
bool population_spawn(Simulation *sim, Error *error);

#endif
