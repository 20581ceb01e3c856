/* The columns of statistics.csv: the conserved totals, how much of each has left with removed
 * or accreted particles, and what the modules add. All are the same bits on any number of ranks. */
#ifndef ASPHODEL_ENGINE_STATISTICS_H
#define ASPHODEL_ENGINE_STATISTICS_H

#include "engine/simulation.h"

typedef struct {
    const char *name;
    double value;
} Statistic;

typedef LIST_OF(Statistic) Statistics;

/* Once, after the modules' plans. Sets up sim->removed and sim->accreted, and has them saved. */
void statistics_plan(Simulation *sim);

/* The columns after the time, for their names. The caller frees the list. */
Statistics statistics_columns(const Simulation *sim);

/* Collective. The same with their values; calls simulation_measure. */
Statistics statistics_measure(Simulation *sim);

/* Collective. What the particles of `old` have on record counts in `sim` as that of removed ones.
 */
void statistics_inherit_records(Simulation *sim, const Simulation *old);

/* Collective. The present value of a total that needs neither positions nor STAGE_MEASURE, with
 * what has left; or zero if the plan has none such. */
double statistics_sum(const Simulation *sim, const char *name);

/* Collective. These two leave out the bodies, and what has left. */
double statistics_mass(const Simulation *sim);
double statistics_kinetic_energy(const Simulation *sim);

/* Its three components, so far. */
const double *statistics_removed_momentum(const Simulation *sim);

/* Collective. Adds what the active particles `leaving` hold to sim->removed or
 * sim->accreted, as their flags say. */
void statistics_book_removal(Simulation *sim, const IndexList *leaving);

/* On every rank: the bodies have gained this energy by accretion, or lost it if it is negative. */
void statistics_book_gain(Simulation *sim, double energy);

#endif
