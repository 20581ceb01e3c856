/* How small perturbations of pressureless matter grow, to second order. */
#ifndef ASPHODEL_PHYSICS_COSMOLOGY_GROWTH_H
#define ASPHODEL_PHYSICS_COSMOLOGY_GROWTH_H

#include "particles/cosmology.h"

typedef struct {
    double first;                   /* D1, which is 1 today */
    double second;                  /* D2, close to -3/7 D1^2 */
    double first_rate, second_rate; /* d ln D / d ln a */
} Growth;

/* At a scale factor that the universe reaches. Radiation counts only through the expansion, as it
 * does in a run. */
Growth cosmology_growth(const Cosmology *cosmology, double a);

#endif
