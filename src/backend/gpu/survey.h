/* What the members of Backend with the same names promise, of the particles on the device. */
#ifndef ASPHODEL_BACKEND_GPU_SURVEY_H
#define ASPHODEL_BACKEND_GPU_SURVEY_H

#include "backend/gpu/device.h"

void device_list_active(Device *device, Active *active);
/* `on_device` are the same as `targets`. */
unsigned device_select_flagged(Device *device, const IndexList *targets, Selection on_device,
                               unsigned flags, IndexList *chosen);
double device_sum_work(Device *device, Selection targets);
float device_least_step_limit(Device *device);
Occupied device_occupied(Device *device);
double *device_read_leaves(Device *device, LeafKernel *kernel, Constants constants, size_t width);

#endif
