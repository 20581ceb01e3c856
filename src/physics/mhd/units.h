/* The units of the magnetic field, by name. */
#ifndef ASPHODEL_PHYSICS_MHD_UNITS_H
#define ASPHODEL_PHYSICS_MHD_UNITS_H

#include "params/params.h"

#define FIELD_UNIT_EXAMPLES "G, mG, uG, nG or T"

enum { CONVENTION_SIZE = 64 };

/* The whole text is a unit such as "uG" or "tesla", perhaps after a positive number. */
bool field_unit_parse(const char *text, double *gauss);

/* Such as "microgauss"; NULL if no unit of that size has a name. */
const char *field_unit_name(double gauss);

/* Whether it is 1 or 4 pi, with which codes make the field's unit follow their own. */
bool permeability_is_of_code(double permeability);

/* What completes "The field is in": "gauss", "tesla", "code units with a permeability of 1" or
 * "units of 0.25 gauss". */
void field_convention(double permeability, Units units, bool are_units_known,
                      char words[CONVENTION_SIZE]);

/* The same for a run. */
void mhd_convention(const Params *params, char words[CONVENTION_SIZE]);

#endif
