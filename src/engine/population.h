/* Particles leave and join a run when a pass has flagged them after the kick. These calls are
 * collective, and give the same result on any number of ranks. */
#ifndef ASPHODEL_ENGINE_POPULATION_H
#define ASPHODEL_ENGINE_POPULATION_H

#include "engine/leavers.h"
#include "engine/simulation.h"

/* Books what the active particles with FLAG_REMOVE take along, and turns them into TYPE_NONE. They
 * keep their places until the next sort. */
void population_remove(Simulation *sim);

/* Appends a copy of each active particle with FLAG_SPAWN, and runs STAGE_SPAWNED. Only there may a
 * pass change a type. It may also set FLAG_REMOVE, but not FLAG_SPAWN again. The copies' IDs go on
 * from the run's largest, in the order of their originals. A sort has to follow. */
bool population_spawn(Simulation *sim, Error *error);

/* In the stage after the kick. Turns the active gas particles `chosen` into another type, with
 * their IDs, masses and motions. */
void population_convert(Simulation *sim, const IndexList *chosen, int type);

/* Before the first step. Removes all particles of a type, and books nothing. */
void population_drop_type(Simulation *sim, int type);

#endif
