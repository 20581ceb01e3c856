/* Kick-drift-kick, in the form of velocity Verlet: both kicks are applied when a step ends, with
 * the length that it really had. To interrupt a step is then only to move its end, and the
 * correction of Durier & Dalla Vecchia (2012) is built in. */
#ifndef ASPHODEL_ENGINE_KICK_H
#define ASPHODEL_ENGINE_KICK_H

#include "engine/kick_rules.h"
#include "engine/simulation.h"

/* Readies the active particles for the passes of a step. */
void kick_prepare(Simulation *sim);

/* The same for particles that have become active since. */
void kick_prepare_more(Simulation *sim, const IndexList *woken);

/* Ends their steps with the forces just found, limits their next, and flags any fault. */
void kick(Simulation *sim);

/* After a fault: drops the rates that are not finite, which would spoil every value of a view. */
void kick_clear_faulty_rates(Simulation *sim);

/* Collective. Gives the active particles their next steps. */
void begin_steps(Simulation *sim);

#endif
