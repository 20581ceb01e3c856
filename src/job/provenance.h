/* Which run a snapshot comes from, by its own word. For the first rank. */
#ifndef ASPHODEL_JOB_PROVENANCE_H
#define ASPHODEL_JOB_PROVENANCE_H

#include "engine/statistics.h"
#include "job/directory.h"

typedef struct {
    bool opens;
    bool is_from_a_run; /* that wrote it under this name, as far as it tells */
    uint64_t identity;  /* of that run; not every snapshot of format 1 has one, and then it is 0 */
    double time;
    Params params;
} Provenance;

/* What is known of the run in a directory. */
typedef struct {
    const Params *params; /* or NULL */
    bool has_identity;
    uint64_t identity;
} RunTraits;

/* A hash of the settings and the totals that a run begins with, and never 0. It stays when the run
 * is moved or forced to go on with other settings, and is the same on any number of ranks. */
uint64_t run_identity(const Params *params, const Statistics *first);

Provenance provenance_read(const Directory *directory, const char *name);
void provenance_free(Provenance *provenance);

bool provenance_fits(const Provenance *provenance, const Directory *directory,
                     const RunTraits *run);

/* Whether `text` is the full parameters of a run. Fills initialized `params`. */
bool provenance_parse(Params *params, const char *text);

#endif
