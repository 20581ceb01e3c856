/* The kernel's diagnostics over all particles: the further columns of statistics.csv. */
#ifndef ASPHODEL_PHYSICS_DIAGNOSTICS_SUMMARY_H
#define ASPHODEL_PHYSICS_DIAGNOSTICS_SUMMARY_H

#include "engine/simulation.h"
#include "physics/diagnostics/diagnostics.h"

/* An interior partition of unity below this earns a warning. */
#define LEAST_PARTITION 0.98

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

/* Collective, and the same bits on any number of ranks. Before the first step, it notes the total
 * momentum and the sum of m |v| in `first_momenta`. */
KernelStatistics kernel_statistics_measure(const Simulation *sim, const Diagnostics *found,
                                           double first_momenta[4]);

/* Makes its columns show `statistics`. */
void kernel_statistics_plan(Plan *plan, KernelStatistics *statistics);

/* Warns of deficient particles, and returns whether there are any. */
bool kernel_statistics_warn(const Simulation *sim, const KernelStatistics *statistics);

#endif
