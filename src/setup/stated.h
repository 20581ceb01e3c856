/* What initial conditions state of their gas and their box, against the user's parameters. */
#ifndef ASPHODEL_SETUP_STATED_H
#define ASPHODEL_SETUP_STATED_H

#include "base/error.h"
#include "particles/particle_set.h"

/* Collective. For a file's header, before anything is suggested to `params`. Refuses what no run
 * can follow, unless the user has said what to do instead. */
bool setup_check_stated(MPI_Comm comm, const Params *params, const SetHeader *source, Error *error);

/* Suggests the source's eos.gamma where it means the same in the run's equation of state. */
void setup_suggest_gamma(Params *params, const SetHeader *source);

/* Collective. For a file's header and complete `params`. Warns where the run differs from it. */
void setup_report_differences(MPI_Comm comm, const Params *params, const SetHeader *source);

#endif
