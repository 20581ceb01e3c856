#include "io/file_part.h"

#include <math.h>

/* Makers of initial conditions round the scale factor or the redshift. */
static const double SCALE_FACTOR_TOLERANCE = 1e-2;

bool looks_cosmological(double time, double redshift, double omega_matter, double box_size)
{
    if (redshift != 0)
        return fabs(time * (1 + redshift) - 1) < SCALE_FACTOR_TOLERANCE;
    return time == 1 && omega_matter > 0 && box_size > 0;
}

ParticleBatch batch_slice(const ParticleBatch *batch, size_t first, size_t count)
{
    ParticleBatch slice = {.count = count, .id = batch->id + first, .type = batch->type + first};
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if (batch->values[q])
            slice.values[q] = batch->values[q] + first * (size_t)quantity_table[q].components;
    return slice;
}
