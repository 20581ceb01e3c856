/* Which columns of a profile count, and what MESA and Phantom mean by them. Nothing here is
 * collective. */
#ifndef ASPHODEL_IO_TABLE_PROFILE_COLUMNS_H
#define ASPHODEL_IO_TABLE_PROFILE_COLUMNS_H

#include "io/table/header.h"
#include "io/table/read_profile.h"

extern const Vocabulary profile_vocabulary;

typedef struct {
    int radius, density, heat, mass; /* indices; the last two may be -1 */
    double zones;                    /* the number of rows that the header states, or 0 */
} ProfileColumns;

/* Also sets the factors that take the columns to `units`. */
bool profile_columns_read(TableHeader *header, Units units, ProfileColumns *columns,
                          ProfileTraits *traits, Error *error);

#endif
