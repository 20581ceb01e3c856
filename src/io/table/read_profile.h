/* A user's table of a sphere's density, and perhaps its heat and mass, against the radius. */
#ifndef ASPHODEL_IO_TABLE_READ_PROFILE_H
#define ASPHODEL_IO_TABLE_READ_PROFILE_H

#include "base/memory.h"
#include "particles/particle_set.h"

typedef enum { HEAT_NONE, HEAT_ENERGY, HEAT_PRESSURE, HEAT_TEMPERATURE } HeatKind;

typedef struct {
    double radius, density, heat;
    double mass; /* within the radius, as the table has it; it need not fit the density */
} ProfileRow;

typedef struct {
    HeatKind heat;
    bool has_mass;
    double adiabatic_index; /* 0 unless stated */
} ProfileTraits;

/* Radii never fall, and the last is greater than the first. All values are finite and not negative.
 * Every density is positive, but for the last, which may be 0. */
typedef struct {
    ProfileTraits traits;
    LIST_OF(ProfileRow) rows;
} ProfileTable;

/* Collective. Converts what has a unit to `units`. On success, the caller frees the rows. */
bool profile_table_read(MPI_Comm comm, const char *path, Units units, bool warn,
                        ProfileTable *table, Error *error);

#endif
