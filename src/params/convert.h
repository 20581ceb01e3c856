/* Brings the values that were given with a unit into the run's units. */
#ifndef ASPHODEL_PARAMS_CONVERT_H
#define ASPHODEL_PARAMS_CONVERT_H

#include "base/error.h"
#include "params/measure.h"

/* Ends the refusal of a value with a unit. */
#define NO_UNITS_ARE_STATED                                                                        \
    "the initial conditions state no units; say what their numbers mean, as in 'units: {length: "  \
    "pc, mass: Msun, time: Myr}'"

/* Whether the user, the initial conditions or a problem has stated any. */
bool params_has_units(const Params *params);

/* Whether any value of that section carries a unit. */
bool params_needs_units(const Params *params, const char *section);

/* Whether any key of `units` has a value such as "kpc/h". */
bool params_units_name_h(const Params *params);

/* Puts h into those, if there is one yet. It may be called again. */
void params_convert_units(Params *params);

/* Takes the units and kernel.dim as they stand, and refuses a run without units. It may be called
 * again. Until the settings are `complete`, it does not check a dimension that follows from them.
 */
bool params_convert(Params *params, bool complete, Error *error);

/* The same for a text that belongs to no key, under complete `params`. */
bool params_convert_text(const Params *params, const Measure *measure, const char *name,
                         const char *text, double *number, Error *error);

#endif
