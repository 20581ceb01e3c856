/* The kernel's diagnostics over all particles: the further columns of statistics.csv. */
#ifndef ASPHODEL_PHYSICS_DIAGNOSTICS_SUMMARY_H
#define ASPHODEL_PHYSICS_DIAGNOSTICS_SUMMARY_H

#include <stdio.h>

#include "engine/simulation.h"

/* All but the first are NAN for a region without particles. The last five are means. */
typedef enum {
    SUMMARY_PARTICLES,
    SUMMARY_LEAST_PARTITION,
    SUMMARY_MOST_PARTITION,
    SUMMARY_PARTITION,
    SUMMARY_GRADIENT,
    SUMMARY_DENSITY,
    SUMMARY_NEIGHBORS,
    SUMMARY_EXPECTED,
    SUMMARY_COUNT
} SummaryColumn;

typedef struct {
    double regions[REGION_COUNT][SUMMARY_COUNT];
    /* |P - P at the start| over the sum of m |v|, now or at the start, whichever is larger. */
    double momentum_drift;
    int64_t deficient; /* interior particles whose S is under LEAST_PARTITION */
    uint64_t worst_id; /* of them */
} KernelStatistics;

/* Collective, and the same bits on any number of ranks. Fills sim->diagnostics, which the caller
 * frees before the next step. Before the first step, it notes the momentum in the History. */
KernelStatistics kernel_statistics_measure(Simulation *sim);

/* Each column starts with a comma. */
void kernel_statistics_add_names(FILE *names);
void kernel_statistics_print_values(FILE *stream, const KernelStatistics *statistics);

/* Warns of deficient particles, and returns whether there are any. */
bool kernel_statistics_warn(const Simulation *sim, const KernelStatistics *statistics);

#endif
