/* What values are multiplied by when lengths, masses and times are multiplied by `factor`. */
#ifndef ASPHODEL_PARTICLES_UNIT_CHANGE_H
#define ASPHODEL_PARTICLES_UNIT_CHANGE_H

#include "particles/particle_set.h"

double unit_change_of_dataset(Units factor, const QuantityRow *row, int dimension);

/* Of P / rho^gamma. */
double unit_change_of_entropy(Units factor, double gamma);

#endif
