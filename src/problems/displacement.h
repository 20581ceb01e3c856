/* Second-order Lagrangian perturbation theory (Scoccimarro 1998), on a distributed grid. */
#ifndef ASPHODEL_PROBLEMS_DISPLACEMENT_H
#define ASPHODEL_PROBLEMS_DISPLACEMENT_H

#include "problems/definition.h"

/* Collective. Moves this rank's share of the sites as the run's Realization has moved them by
 * time.start, and gives them their velocities. Each block is a simple cubic lattice through the
 * box, with the same spacing, and shifted equally along all axes. */
void displace_lattices(MPI_Comm comm, const ProblemScene *scene, ParticleSet *set);

#endif
