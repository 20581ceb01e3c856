/* The table of a linear power spectrum, from its file to the keys that hold it. */
#ifndef ASPHODEL_PROBLEMS_SPECTRUM_TABLE_H
#define ASPHODEL_PROBLEMS_SPECTRUM_TABLE_H

#include "base/error.h"
#include "params/params.h"

/* Collective. Reads initial_conditions.spectrum, if there is one, and refuses a table that cannot
 * serve the box. */
bool spectrum_table_settle(MPI_Comm comm, Params *params, Error *error);

#endif
