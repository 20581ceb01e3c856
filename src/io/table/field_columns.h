/* The columns of a magnetic field, such as "Bx [uG]". They count as unknown until the field is
 * asked for. Nothing here is collective. */
#ifndef ASPHODEL_IO_TABLE_FIELD_COLUMNS_H
#define ASPHODEL_IO_TABLE_FIELD_COLUMNS_H

#include "io/table/dialect.h"
#include "io/table/unit_lines.h"

extern const char *const field_column_names[3];

typedef struct {
    TableColumn *of[3]; /* NULL where there is none */
    double gauss[3];    /* of each one's unit; 0 if it has none */
    bool say_code_units;
} FieldColumns;

bool is_field_column(const TableColumn *column);

/* Refuses a table of that dimension whose columns make no field, or have unknown units. */
bool field_columns_find(TableHeader *header, int dimension, FieldColumns *columns, Error *error);

/* Completes what the lines above the table have stated in `set`. */
void field_columns_describe(TableHeader *header, const Dialect *dialect, const StatedUnits *stated,
                            SetHeader *set);

#endif
