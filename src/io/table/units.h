/* The units that a table states, in its names or in the lines above. Nothing here is collective. */
#ifndef ASPHODEL_IO_TABLE_UNITS_H
#define ASPHODEL_IO_TABLE_UNITS_H

#include "io/table/unit_lines.h"

/* Gives each column its `unit`: that of its label, or else the one that the lines above imply.
 * A density may be per volume or per area or length of the table's `axes`. */
bool table_units_read(TableHeader *header, int axes, StatedUnits *stated, Error *error);

/* What `stated` gives or implies for a dimension; of size 0 if nothing. */
Unit stated_unit(const StatedUnits *stated, Dimension dimension);

/* Gives every known column without a label this one. */
void table_units_default(TableHeader *header, const char *label);

/* Fills a gap in `system` if `unit` is a length, a mass, a speed, a squared speed or a time. */
void system_adopt(PartialUnits *system, Unit unit);
/* What takes a value in `unit` to `system`: 1 if the unit's size is 0, and 0 if the system lacks a
 * unit that is needed. */
double system_factor(const PartialUnits *system, Unit unit);

/* Sets the factor of every column. Warns of those that have a dimension and no unit, if others
 * have one: they are taken to be in `fallback`, which completes "are taken in". */
bool table_units_convert(TableHeader *header, const PartialUnits *system, const char *fallback,
                         Error *error);

/* For a length among the extras, once the others are converted. Without a unit, it has that of x.
 */
bool table_units_like_x(const TableHeader *header, TableColumn *column, Error *error);

#endif
