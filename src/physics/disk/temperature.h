/* The law of a locally isothermal gas, from its keys and the masses that it orbits. */
#ifndef ASPHODEL_PHYSICS_DISK_TEMPERATURE_H
#define ASPHODEL_PHYSICS_DISK_TEMPERATURE_H

#include "engine/simulation.h"
#include "physics/disk/disk.h"

/* Found once, so that a star which comes or goes does not change the aspect ratio of a whole disk.
 */
typedef struct {
    double radius; /* eos.reference_radius, for which it was found; 0 at first */
    double mass;   /* within that, of the centers that the gas surrounds */
} DiskHost;

/* Collective. Sets the law for the disk's present centers, and finds `host` if it has to. */
void disk_set_temperature_law(Disk *disk, DiskHost *host, const Simulation *sim);

#endif
