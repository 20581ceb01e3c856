/* Cuts the global order so that every rank has its share of the work of every kind of step. */
#ifndef ASPHODEL_DOMAIN_BALANCE_H
#define ASPHODEL_DOMAIN_BALANCE_H

#include "domain/domain.h"

typedef struct {
    Segments segments; /* for domain_adopt; empty if the present ones are about as good */
    double imbalance;  /* expected: the busiest rank's work over the mean, summed over steps */
} Balance;

/* Collective. Every particle must be within a step. No rank gets much more than `memory_imbalance`
 * times the mean number of particles, and none more than `most_particles`. */
Balance balance_plan(Domain *domain, const Particles *particles, double memory_imbalance,
                     int64_t most_particles);

#endif
