/* Making room for a job in its directory. Only what a run wrote there is removed, and only on
 * --overwrite or where the same will be written again; the rest is refused or put aside. For the
 * first rank. */
#ifndef ASPHODEL_JOB_CLEARANCE_H
#define ASPHODEL_JOB_CLEARANCE_H

#include "base/comm.h"
#include "io/read/input_files.h"
#include "job/inventory.h"

typedef enum {
    ENTER_EMPTY,
    ENTER_OVERWRITING,
    ENTER_AGAIN, /* --restart without a checkpoint */
    ENTER_RESUMING
} Entrance;

typedef struct {
    Directory *directory;
    const Params *params; /* complete */
    Entrance entrance;
    Span snapshots;            /* the numbers that the job is to write */
    double last_snapshot_time; /* of the one before those; the start if there is none */
    int64_t statistics_rows;   /* that the checkpoint counts */
    Inventory inventory;
    InputFiles inputs;
} Clearance;

/* Takes the inventory. Refuses a run that may not be replaced, an input that would be, and another
 * program's file under a name that the job needs. Changes nothing. */
bool clearance_check(Clearance *clearance, Error *error);
/* Also of one that is still {0}. */
void clearance_free(Clearance *clearance);

/* If this is cut short, no checkpoint remains without the files that it counts on. */
bool clearance_carry_out(const Clearance *clearance, Error *error);

/* Before a snapshot is written: puts aside a foreign or damaged file that has its name. */
bool clearance_make_way(Directory *directory, const RunTraits *run, const char *name, Error *error);
/* The same before an analysis is written. */
bool clearance_make_way_for_analysis(Directory *directory, const RunTraits *run,
                                     const Analysis *analysis, const char *name, Error *error);

#endif
