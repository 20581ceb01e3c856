/* The resistivity as a function of the density, in internal units. */
#ifndef ASPHODEL_PHYSICS_OHMIC_LAW_H
#define ASPHODEL_PHYSICS_OHMIC_LAW_H

#include "base/isa.h"
#include "base/portable_math.h"

enum { MOST_RESISTIVITIES = 64 };

/* Power laws between the points, and constant beyond the ends. */
typedef struct {
    int count;
    double log_density[MOST_RESISTIVITIES], log_resistivity[MOST_RESISTIVITIES];
} ResistivityLaw;

INLINE double log_resistivity_at(const ResistivityLaw *law, double density)
{
    const double *x = law->log_density, *y = law->log_resistivity;
    double place = portable_log(density);
    int above = 0;
    while (above < law->count && x[above] <= place)
        above++;
    int below = above - 1;
    if (above == 0 || above == law->count)
        return y[MAX(below, 0)];
    return y[below] + (y[above] - y[below]) * ((place - x[below]) / (x[above] - x[below]));
}

INLINE double resistivity_at(const ResistivityLaw *law, double density)
{
    return portable_exp(log_resistivity_at(law, density));
}

#endif
