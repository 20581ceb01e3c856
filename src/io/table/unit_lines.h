/* Units in the titles and comments above a table: "units: pc, Msun, km/s", "units = cgs",
 * "length_unit = 3e18", "radius in km". Nothing here is collective. */
#ifndef ASPHODEL_IO_TABLE_UNIT_LINES_H
#define ASPHODEL_IO_TABLE_UNIT_LINES_H

#include "io/table/header.h"

enum { MOST_STATED_UNITS = 16 };

/* At most one of each dimension. */
typedef struct {
    Unit units[MOST_STATED_UNITS];
    int count;
    double gauss; /* the unit of a magnetic field, or 0 */
    bool is_si;   /* by that name */
} StatedUnits;

/* Refuses lines that contradict each other, or that are understood only in part. */
bool table_unit_lines_read(TableHeader *header, StatedUnits *stated, Error *error);

/* NULL if no unit of just this dimension is stated. */
const Unit *stated_find(const StatedUnits *stated, Dimension dimension);

#endif
