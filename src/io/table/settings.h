/* Lines such as "# time = 0.5" above a table. Nothing here is collective. */
#ifndef ASPHODEL_IO_TABLE_SETTINGS_H
#define ASPHODEL_IO_TABLE_SETTINGS_H

#include "io/table/header.h"

typedef struct {
    SetHeader header;         /* without units */
    Unit time_unit, box_unit; /* of size 0 unless they stand beside the values */
    double scale_factor;      /* if stated and below 1; it takes the place of the time */
    int type;                 /* of particles without a column for it */
    bool has_lambda;
} TableSettings;

/* Changes what the header's lines state. One that cannot be understood leaves a warning. */
void table_settings_read(TableHeader *table, TableSettings *settings);
/* The same for the adiabatic index alone; 0 if there is none. */
double table_settings_gamma(TableHeader *table);

/* The comment lines from which a reader recovers `header`. */
void table_settings_print(FILE *stream, const SetHeader *header);

#endif
