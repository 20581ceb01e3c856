/* Refuses gas whose range of scales is beyond what the engine's numbers can hold. */
#ifndef ASPHODEL_SETUP_CHECK_CONTRASTS_H
#define ASPHODEL_SETUP_CHECK_CONTRASTS_H

#include "base/comm.h"
#include "base/error.h"
#include "particles/motion.h"

/* Collective. The particles have just been sorted. */
bool check_contrasts(MPI_Comm comm, const State *state, Error *error);

#endif
