/* Units by name. */
#ifndef ASPHODEL_PARAMS_UNIT_H
#define ASPHODEL_PARAMS_UNIT_H

#include "params/table.h"

/* The exponents of a unit. */
typedef struct {
    int length, mass, time, temperature;
} Dimension;

typedef struct {
    double cgs;
    Dimension dimension;
    int hubble; /* it is `cgs` times Hubble's h to this power */
} Unit;

Dimension dimension_of_kind(UnitKind kind);
bool dimension_equal(Dimension a, Dimension b);

/* By multiplication, so that the bits are the same on any processor. */
double unit_power(double size, int exponent);

/* The whole text is a product of named units and their powers, perhaps after a number:
 * "1e10 M_{Sun}", "g/cm^3", "km s-1", "(km/s)²". */
bool unit_read(const char *text, Unit *unit);

/* A number of any sign, and then a unit: "-5 au", "1/3 Myr". `value->cgs` is their product.
 * This alone knows h, as in "62.5 kpc/h". */
bool unit_read_value(const char *text, Unit *value);

/* A unit of one kind, which may also be a bare number in cgs. */
bool unit_parse(const char *text, UnitKind kind, double *cgs);

/* The same with a power of h in it, such as "kpc/h". */
bool unit_parse_with_h(const char *text, UnitKind kind, Unit *unit);

/* The names of a kind, for messages. The caller frees the text. */
char *unit_names(UnitKind kind);

#endif
