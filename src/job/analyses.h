/* The power spectra and the catalogs of groups that a run writes with its snapshots. */
#ifndef ASPHODEL_JOB_ANALYSES_H
#define ASPHODEL_JOB_ANALYSES_H

#include "engine/simulation.h"
#include "job/directory.h"
#include "setup/setup.h"

/* Refuses those that the run asks for, and could not make on so many ranks. */
bool analyses_check(const Params *params, const Setup *setup, int ranks, Error *error);

/* Collective. Those that go with the snapshot of that number, in the run of that identity. */
bool analyses_write(Directory *directory, const Simulation *sim, int64_t number, uint64_t identity,
                    Error *error);

#endif
