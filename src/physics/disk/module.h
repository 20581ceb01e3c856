/* What the disk module offers to later modules. */
#ifndef ASPHODEL_PHYSICS_DISK_MODULE_H
#define ASPHODEL_PHYSICS_DISK_MODULE_H

#include "engine/module.h"
#include "physics/disk/centers.h"

/* Refuses `key`, described as `what`, in a run that starts without any mass for a disk to orbit. */
bool disk_check_centers(const ResolveContext *run, const char *key, const char *what, Error *error);

/* As they are now. */
void disk_find_centers(const Simulation *sim, Centers *centers);

#endif
