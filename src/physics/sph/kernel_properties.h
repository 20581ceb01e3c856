/* What a kernel implies, computed from the formulas that the pair loops use. Here
 * W = sigma w(q) / h^d with q = r / h. For reports and checks: none of this enters a run. */
#ifndef ASPHODEL_PHYSICS_SPH_KERNEL_PROPERTIES_H
#define ASPHODEL_PHYSICS_SPH_KERNEL_PROPERTIES_H

#include "base/isa.h"
#include "physics/sph/kernel.h"

/* W and dW/dr for h = 1. */
typedef struct {
    double value, slope;
} KernelPoint;

typedef struct {
    KernelPoint (*at)(const Kernel *kernel, double q);
} KernelProbe;

ISA_DECLARE(KernelProbe, kernel_probe);

KernelPoint kernel_at(const Kernel *kernel, double q);

/* w(q) in its usual form, and the sigma that goes with it. */
const char *kernel_formula(const Kernel *kernel);
double kernel_sigma(const Kernel *kernel);

/* Of W over its support. */
double kernel_integral(const Kernel *kernel);
/* The share of the mass beyond the Gaussian's cut; 0 for the other families. */
double kernel_lost_mass(const Kernel *kernel);
/* The slope at the Gaussian's cut over its peak slope; 0 for the other families. */
double kernel_slope_jump(const Kernel *kernel);

/* The inverse of kernel_neighbors_at_eta. */
double kernel_eta_at_neighbors(const Kernel *kernel, double neighbors);

/* The sum of V W on a cubic lattice of true volumes V: the summed over the true density. */
double kernel_lattice_sum(const Kernel *kernel, double neighbors);

/* The most neighbors at which this kernel's gradient keeps particles apart; may be infinite. */
double kernel_pairing_limit(const Kernel *kernel);

#endif
