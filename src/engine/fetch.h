/* On a GPU, the particles live in the card's memory, and the host's columns are stale. Host code
 * fetches what it needs, and may use that until the next pass, waking or sort. It may change it
 * only until then, the next rebuild_tree or the end of its task. On the CPU, these calls do
 * nothing. None is collective. */
#ifndef ASPHODEL_ENGINE_FETCH_H
#define ASPHODEL_ENGINE_FETCH_H

#include "engine/simulation.h"

void fetch_all(const Simulation *sim, Access access);

void fetch_leaves(const Simulation *sim, const IndexList *leaves, Access access);

void fetch_particles(const Simulation *sim, const IndexList *particles, Access access);

/* The host has done with changing what it has fetched. */
void fetch_end_changes(const Simulation *sim);

/* Between these two, the host may read and change all particles at any time, as each launch fetches
 * them anew. The second takes what the first has returned. */
bool host_work_begin(Simulation *sim);
void host_work_end(Simulation *sim, bool before);

/* After the back end has taken the particles. */
void host_work_resume(const Simulation *sim);

#endif
