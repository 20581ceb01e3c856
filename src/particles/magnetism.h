/* The magnetic field as a dataset, and what says which unit its numbers have. In one or two
 * dimensions, a unit such as the gauss refers to gas that is one unit of length thick. */
#ifndef ASPHODEL_PARTICLES_MAGNETISM_H
#define ASPHODEL_PARTICLES_MAGNETISM_H

#include <string.h>

#include "params/params.h"
#include "particles/dataset.h"

#define MAGNETIC_FIELD "MagneticField"

/* No powers of length, mass and time make its unit. */
#define MAGNETIC_FIELD_ROW ((QuantityRow){MAGNETIC_FIELD, 3, .gas_only = true, .usual = true})

static inline bool is_magnetic_field(const QuantityRow *row)
{
    return row->components == 3 && strcmp(row->name, MAGNETIC_FIELD) == 0;
}

/* What a file says of its field. */
typedef struct {
    bool is_present;
    bool is_unreadable; /* though present; to read it gives the error */
    bool was_evolved;   /* by the run that wrote the file, which may still lack it */
    /* One of the two gives the unit; both are 0 if the file states none. */
    double permeability; /* for which B^2 / (2 mu) is a pressure in the file's units */
    double gauss;
    bool is_presumed; /* that unit holds unless SWIFT's parameter file has another mu_0 */
    bool is_in_doubt; /* it states none, and its maker's default is not the gauss */
} Magnetism;

static inline bool magnetism_has_unit(const Magnetism *field)
{
    return field->permeability != 0 || field->gauss != 0;
}

/* For a field in units of that many gauss. */
static inline double permeability_for(double gauss, Units units)
{
    return 4 * M_PI * units.mass / (units.length * units.time * units.time) / (gauss * gauss);
}

/* The reverse. */
static inline double gauss_for(double permeability, Units units)
{
    return sqrt(permeability_for(1, units) / permeability);
}

/* In a file that has these units. A field without a unit is in gauss. */
static inline double magnetism_permeability(const Magnetism *field, Units units)
{
    return field->permeability != 0 ? field->permeability
                                    : permeability_for(field->gauss != 0 ? field->gauss : 1, units);
}

#endif
