/* A sink forms at a peak of the density, if the gas around it is bound and converges. That gas need
 * not be active: it is judged as predicted, woken, and swallowed when its steps end. */
#ifndef ASPHODEL_PHYSICS_SINKS_CREATION_H
#define ASPHODEL_PHYSICS_SINKS_CREATION_H

#include "physics/sinks/sinks.h"

/* A gas particle that may become a sink. */
typedef struct {
    double density, position[3];
    double radius; /* of the gas that goes with it */
    double birth_end;
    uint64_t id, place[3];
    int64_t step; /* in ticks */
    uint32_t index;
    int rank;
    bool is_beside_sink; /* their radii would overlap, and so it has only its own support */
} Seed;

typedef LIST_OF(Seed) Seeds;

/* Sets the flags of physics/sinks/prospects.h. */
void sinks_flag_prospects(const Sinks *sinks, Simulation *sim);

/* Collective, after the kick and those flags. Those that do become sinks now, the same on every
 * rank. */
Seeds sinks_find_seeds(const Sinks *sinks, Simulation *sim);

/* Adds a sink in place of the seed's `gas`. */
void sinks_create(Sinks *sinks, const Simulation *sim, const Body *gas, const Seed *seed);

/* Collective. Refuses a creation density that over a quarter of the gas has from the start. */
bool sinks_check_creation_density(const Sinks *sinks, Simulation *sim, Error *error);

#endif
