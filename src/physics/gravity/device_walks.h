/* The walks and sums of self-gravity on a GPU, for a tile of groups at a time. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_DEVICE_WALKS_H
#define ASPHODEL_PHYSICS_GRAVITY_DEVICE_WALKS_H

#include "physics/gravity/kernels.h"
#include "physics/gravity/targets.h"

/* Starts as {0}. */
typedef struct {
    size_t tile_particles; /* the parameter, which bounds the memory of the lists */
    size_t list_room;      /* that has been enough for most groups */
    /* On the device. */
    IndexList lists, leaves, missing;
    LIST_OF(uint8_t) outcomes;
    LIST_OF(WalkedGroup) walked;
    float *ewald_terms;
} DeviceWalks;

/* Collective. As targets_import_sources. */
void device_import_sources(DeviceWalks *walks, const TargetSet *targets);

/* Needs all imports. Returns the number of interactions. */
size_t device_attract(DeviceWalks *walks, const TargetSet *targets, const Ewald *ewald,
                      const Effects *effects);

/* Gives back the memory of a tile. */
void device_walks_release(DeviceWalks *walks, Device *device);

#endif
