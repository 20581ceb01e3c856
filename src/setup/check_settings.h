/* Checks that span several keys. */
#ifndef ASPHODEL_SETUP_CHECK_SETTINGS_H
#define ASPHODEL_SETUP_CHECK_SETTINGS_H

#include "base/error.h"
#include "params/params.h"

/* For settings that are complete, and the number of particles of each type. Sets the components of
 * a uniform field that lie beyond the run's dimension to zero. */
bool check_settings(MPI_Comm comm, const Params *params, Error *error);

#endif
