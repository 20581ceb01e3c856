/* What the gravity module offers to later modules. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_MODULE_H
#define ASPHODEL_PHYSICS_GRAVITY_MODULE_H

#include "engine/plan.h"
#include "physics/gravity/external.h"

/* Masses that another module keeps. In the user's units and coordinates. */
typedef struct {
    /* At the place of particle `i`. The energy of these pairs counts in full with the particle. */
    double (*potential)(const void *self, const Simulation *sim, size_t i,
                        const double position[3]);
    const void *self;
    const double *own_energy; /* among themselves and in the external fields */
} FurtherMasses;

/* Has them counted in the dataset Potential and in the column potential_energy. */
void gravity_plan_further(Plan *plan, FurtherMasses masses);

const External *gravity_external(const Plan *plan);

#endif
