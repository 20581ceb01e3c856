#ifndef ASPHODEL_BACKEND_GPU_SORT_H
#define ASPHODEL_BACKEND_GPU_SORT_H

#include "backend/gpu/device.h"

/* Collective. As domain_sort, of the particles on the device. On several ranks, the sorted keys and
 * the particles that change their rank pass through the host. */
void device_sort(Device *device, uint64_t turn);

#endif
