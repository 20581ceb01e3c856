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
    ParticleBatch slice = {count, batch->id + first, batch->type + first, batch->extras, {NULL}};
    for (int column = 0; column < column_count(batch->extras); column++)
        if (batch->values[column])
            slice.values[column] =
                batch->values[column] + first * (size_t)column_components(batch->extras, column);
    return slice;
}
