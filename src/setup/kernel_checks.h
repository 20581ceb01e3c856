/* What the kernel settings imply, and warnings where they disagree with each other or with what the
 * user states. Only the first rank of `comm` prints. */
#ifndef ASPHODEL_SETUP_KERNEL_CHECKS_H
#define ASPHODEL_SETUP_KERNEL_CHECKS_H

#include "engine/simulation.h"

/* In the user's units. NAN where it is not known. */
typedef struct {
    double neighbors; /* for a fixed h, the mean of V_d H^d rho / m */
    double support;   /* the largest H */
} KernelReach;

/* Without particles. Without kernel.h or kernel.max_h, H is what the cells are sized for. */
KernelReach kernel_reach_of_settings(const Params *params);
/* Collective. */
KernelReach kernel_reach_of_particles(const Simulation *sim);

/* The linked list's lengths, after widening those that are too short. */
typedef struct {
    double cell_size, list_radius, displacement;
    int64_t cells_per_query;
} SearchPlan;

SearchPlan search_plan(const Params *params, double support);

/* Both return the number of warnings. The first makes the checks that need no particles. */
int kernel_check_settings(MPI_Comm comm, const Params *params);
int kernel_check_reach(MPI_Comm comm, const Params *params, KernelReach reach);

#endif
