/* The pair loop of Backend.find_sleepers. */
#ifndef ASPHODEL_BACKEND_CPU_SLEEPERS_H
#define ASPHODEL_BACKEND_CPU_SLEEPERS_H

#include "backend/cpu/neighborhood.h"

typedef struct {
    const Neighborhood *neighborhood;
    int64_t ratio;
    WakeRequests *requests; /* one list per thread */
} SleeperSweep;

/* Its context is a SleeperSweep. */
DECLARE_KERNEL(GroupWork, list_sleepers);

#endif
