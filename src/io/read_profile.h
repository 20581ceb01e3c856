/* A user's table of a sphere's density, and perhaps its heat, against the radius. */
#ifndef ASPHODEL_IO_READ_PROFILE_H
#define ASPHODEL_IO_READ_PROFILE_H

#include "base/memory.h"

typedef enum { HEAT_NONE, HEAT_ENERGY, HEAT_PRESSURE, HEAT_TEMPERATURE } HeatKind;

typedef struct {
    double radius, density, heat;
} ProfileRow;

/* Radii never fall, and the last is greater than the first. All values are finite and not negative.
 * Every density is positive, but for the last, which may be 0. */
typedef struct {
    HeatKind heat;
    LIST_OF(ProfileRow) rows;
} ProfileTable;

/* Collective. On success, the caller frees the rows. */
bool profile_table_read(MPI_Comm comm, const char *path, bool warn, ProfileTable *table,
                        Error *error);

#endif
