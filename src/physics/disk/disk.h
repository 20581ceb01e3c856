/* The constants and the kernel that give the gas of a disk its temperature and its viscosity. */
#ifndef ASPHODEL_PHYSICS_DISK_DISK_H
#define ASPHODEL_PHYSICS_DISK_DISK_H

#include "physics/disk/centers.h"
#include "physics/sph/eos.h"

typedef struct {
    Centers centers;
    Field energy, density;
    Field viscosity, shear_excess, numerical_viscosity; /* those of Hydro, if there is any */
    Eos eos;

    /* For locally isothermal gas, c^2 = reference_speed_squared (sum of weight / distance)^(2 q).
     */
    double weight[MOST_CENTERS], reference_speed_squared, q;

    double alpha;
    double time_unit; /* the internal one */
    float step_factor;
    int criterion;
} Disk;

DECLARE_KERNEL(ParticleKernel, disk_update);

#endif
