/* Sinks take the gas that ends a step inside them. */
#ifndef ASPHODEL_PHYSICS_SINKS_ACCRETION_H
#define ASPHODEL_PHYSICS_SINKS_ACCRETION_H

#include "physics/sinks/sinks.h"

/* After the kick, and after all else that removes particles. Its `self` is the Sinks. */
TaskFunction sinks_accrete;

#endif
