/* A table of the linear matter power spectrum, as CAMB and CLASS write it. */
#ifndef ASPHODEL_IO_TABLE_READ_SPECTRUM_H
#define ASPHODEL_IO_TABLE_READ_SPECTRUM_H

#include "base/error.h"
#include "params/params.h"

enum { MOST_SPECTRUM_ROWS = 20000 };

/* Collective. Gives two lists of at least 2 doubles within `range`, as in a ParamRow: rising
 * wavenumbers in h/Mpc, and powers in (Mpc/h)^3. `redshift` becomes the one that the file states,
 * or NAN. On success, the caller frees the items. */
bool spectrum_table_read(MPI_Comm comm, const char *path, double hubble, const char *range,
                         ParamList columns[2], double *redshift, Error *error);

#endif
