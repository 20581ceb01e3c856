/* The run's units, and the way to them from those of the initial conditions. */
#ifndef ASPHODEL_SETUP_UNITS_H
#define ASPHODEL_SETUP_UNITS_H

#include "base/error.h"
#include "particles/particle_set.h"

/* A format, for the name of a time and its text. */
#define SCALE_FACTOR_HAS_NO_UNIT                                                                   \
    "%s is '%.80s', but a cosmological run counts time by the scale factor, which has no unit"

/* In the run's units. It leaves room for the products that statistics and the internal units are
 * made of. */
#define LARGEST_INITIAL_VALUE 1e100

/* Suggests the units that the user left out, and gravity.constant, and brings the values that carry
 * a unit into them. kernel.dim must be settled. */
bool setup_resolve_units(MPI_Comm comm, Params *params, const SetHeader *source, Error *error);

/* What a length, mass or time of the source is multiplied by. A source that states no units is
 * taken to be in the run's. */
Units setup_conversion(const Params *params, const SetHeader *source);

/* Every command that converts between temperature and energy has said this first. */
void setup_show_molecular_weight(MPI_Comm comm, const Params *params);

/* What P / rho^gamma is multiplied by, for such factors. */
double setup_entropy_factor(const Params *params, Units factor);

/* The source's G in the run's units; 0 if it states none. */
double setup_stated_constant(const Params *params, const SetHeader *source);

#endif
