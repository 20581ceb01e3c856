/* The conserved quantities of a run: the rows of statistics.csv. */
#ifndef ASPHODEL_ENGINE_STATISTICS_H
#define ASPHODEL_ENGINE_STATISTICS_H

#include <stdio.h>

#include "physics/diagnostics/summary.h"

typedef enum {
    TOTAL_MASS,
    TOTAL_KINETIC_ENERGY,
    TOTAL_THERMAL_ENERGY,
    TOTAL_POTENTIAL_ENERGY,
    TOTAL_ENERGY,
    TOTAL_MOMENTUM,                              /* three */
    TOTAL_ANGULAR_MOMENTUM = TOTAL_MOMENTUM + 3, /* three, about the user's origin */
    TOTAL_COUNT = TOTAL_ANGULAR_MOMENTUM + 3
} Total;

typedef struct {
    double time;
    double totals[TOTAL_COUNT];
} Statistics;

/* Whether the last step has left potentials out of date, so that measuring costs as much as the
 * gravity of a full step. */
bool statistics_need_potentials(const Simulation *sim);

/* Collective, and the same bits on any number of ranks. */
Statistics statistics_measure(Simulation *sim);

/* The caller frees it. */
char *statistics_header(const Params *params);

/* `kernel` is NULL without output.kernel_diagnostics. */
void statistics_print_row(FILE *stream, const Statistics *statistics,
                          const KernelStatistics *kernel);

#endif
