/* Runs a pair kernel on the device, wherever the neighbors of its targets are. */
#ifndef ASPHODEL_BACKEND_GPU_SWEEP_H
#define ASPHODEL_BACKEND_GPU_SWEEP_H

#include "backend/gpu/neighborhood.h"

/* Collective. */
void device_sweep(DeviceNeighborhood *near, const Pass *pass, Selection targets);

/* Collective. As Backend.find_sleepers. */
void device_find_sleepers(DeviceNeighborhood *near, const Record *record, Selection wakers,
                          int64_t ratio, WakeRequests *requests);

/* As Backend.wake. */
void device_wake(DeviceNeighborhood *near, const WakeRequests *requests, IndexList *woken);

#endif
