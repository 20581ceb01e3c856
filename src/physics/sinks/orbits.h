/* The orbits of the sinks between two steps of the run: the fourth-order Hermite scheme of Makino &
 * Aarseth (1992), with a power-of-two step for each sink. The particles' force is held. */
#ifndef ASPHODEL_PHYSICS_SINKS_ORBITS_H
#define ASPHODEL_PHYSICS_SINKS_ORBITS_H

#include "physics/sinks/sinks.h"

/* Brings the sinks up to the present, and merges those that meet on the way. Its `self` is the
 * Sinks. */
TaskFunction sinks_advance;

#endif
