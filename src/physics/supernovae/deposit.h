/* How a burst shares its energy among the gas that it hits. All is in the user's units. */
#ifndef ASPHODEL_PHYSICS_SUPERNOVAE_DEPOSIT_H
#define ASPHODEL_PHYSICS_SUPERNOVAE_DEPOSIT_H

#include "physics/supernovae/nearest.h"

/* Per unit mass. */
typedef struct {
    double velocity[3], heat;
    double radiated; /* at once, by a remnant that is not resolved */
} Injection;

/* The radial momentum that a remnant ends with once it has cooled. `metallicity` is in units of
 * the Sun's. */
double terminal_momentum(const Params *params, double energy, double density, double metallicity);

/* Sets the injection of each of the `count` receivers, which is zero for a sleeper. With what is
 * radiated they add up to the burst's energy, and to no net momentum but that from a wall. False if
 * all are asleep. */
bool deposit(const Params *params, const Burst *burst, const Receiver *gas, size_t count,
             Injection *injections);

#endif
