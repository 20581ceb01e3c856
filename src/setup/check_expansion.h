#ifndef ASPHODEL_SETUP_CHECK_EXPANSION_H
#define ASPHODEL_SETUP_CHECK_EXPANSION_H

#include "base/error.h"
#include "params/params.h"

/* Refuses, in a cosmological run, the settings that know nothing of the expansion. */
bool check_expansion(const Params *params, Error *error);

#endif
