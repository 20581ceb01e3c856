/* Checks that span several keys. */
#ifndef ASPHODEL_SETUP_CHECK_SETTINGS_H
#define ASPHODEL_SETUP_CHECK_SETTINGS_H

#include "base/error.h"
#include "params/params.h"

/* For settings that are complete. */
bool check_settings(MPI_Comm comm, const Params *params, Error *error);

#endif
