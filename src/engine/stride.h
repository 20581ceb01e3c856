/* A stride is a stretch of time at whose end all steps end, though no output is due. A run takes
 * them if its frame expands, or if it has a slow force. Each is a power of two of ticks, and starts
 * at a multiple of its length. With global steps, each step is one.
 *
 * The slow force acts as two impulses, at the ends of each stride, which keeps the whole step
 * symplectic (Springel 2005). With global steps it is a force like any other. */
#ifndef ASPHODEL_ENGINE_STRIDE_H
#define ASPHODEL_ENGINE_STRIDE_H

#include "engine/simulation.h"

/* Whether the present step ends one, so that all particles are active. */
bool stride_ends(const Simulation *sim);

/* Before steps begin: sets the next one, if the last has ended, and gives its first impulse. */
void stride_begin(Simulation *sim);

/* In ticks, of any particle. */
int64_t stride_longest_step(const Simulation *sim);

/* For SlowForce. */
double stride_arrears(const Simulation *sim);

/* Before the kick: gives the slow force to global steps. */
void stride_add_force(Simulation *sim);

/* After the kick: gives the second impulse, if the stride ends. */
void stride_finish(Simulation *sim);

#endif
