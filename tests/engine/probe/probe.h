/* A module for tests, which uses what no module of the program does: it creates particles, and it
 * shows its neighbors a vector. */
#ifndef ASPHODEL_TESTS_PROBE_H
#define ASPHODEL_TESTS_PROBE_H

#include "engine/pass.h"

typedef struct {
    double split_after; /* the user's time */
    Field arrow;        /* from the initial conditions */
    Field arrow_sum;    /* over the neighbors, weighted by 1 - r / H */
    Field parent;       /* the ID that a new particle came from; -1 for one that has split */
} ProbeModule;

DECLARE_KERNEL(PairKernel, probe_sum_arrows);
DECLARE_KERNEL(ParticleKernel, probe_flag);
DECLARE_KERNEL(ParticleKernel, probe_split);

#endif
