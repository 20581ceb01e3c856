/* The attraction between the sinks and the particles. A pair interacts when its particle is active.
 * In between, the sink feels the opposite of the force that the particle's drift assumes, and each
 * kick of the particle has its opposite too. So momentum is kept on any mixture of steps, and a
 * step costs only what is active in it. */
#ifndef ASPHODEL_PHYSICS_SINKS_COUPLING_H
#define ASPHODEL_PHYSICS_SINKS_COUPLING_H

#include "physics/sinks/sinks.h"

/* Adds to next_acceleration of the active particles, limits their steps, and sets Sinks.contact.
 * Its `self` is the Sinks. */
TaskFunction sinks_attract;

/* Collective, after the kick. The sinks no longer feel the active particles `leaving`, but for half
 * of another step. Returns the energy that this gives them. */
double sinks_release(Sinks *sinks, Simulation *sim, const IndexList *leaving);

/* Collective, after the kick. Gives a new sink the pull of all particles that stay, and a past.
 * They have felt its gas through self-gravity. */
void sinks_introduce(Sinks *sinks, Simulation *sim, size_t index);

/* For a sink that has grown by `factor`, with gas whose self-gravity the particles still feel. */
void sinks_scale_past(Sinks *sinks, size_t index, double factor);

/* That of FurtherMasses. */
double sinks_potential_at(const void *self, const Simulation *sim, size_t i,
                          const double position[3]);

#endif
