/* Which of the files with a run's names a run in this directory really wrote. A name proves
 * nothing, so each is judged by its content. For the first rank; nothing here changes a file. */
#ifndef ASPHODEL_JOB_INVENTORY_H
#define ASPHODEL_JOB_INVENTORY_H

#include "analysis/analysis.h"
#include "job/provenance.h"

/* In the order in which to remove them: a checkpoint counts on all that follows it, and the
 * parameters vouch for the snapshots. */
typedef enum {
    ROLE_CHECKPOINT,
    ROLE_PARTIAL,
    ROLE_ANALYSIS,
    ROLE_SIDE_FILE,
    ROLE_SNAPSHOT,
    ROLE_SOLUTION,
    ROLE_TABLE,
    ROLE_PARAMETERS,
    ROLE_STATUS,
    ROLE_NONE
} Role;

/* As the number of snapshot_failed, and of files that do not come with snapshots. */
enum { UNNUMBERED = -1 };

typedef struct {
    char *name;
    Role role;
    int64_t number;
    const Analysis *analysis; /* NULL in the other roles */
    bool is_ours;
    bool is_damaged; /* of a snapshot that does not open, in a directory that holds a run */
} Entry;

/* Points into itself. */
typedef struct {
    LIST_OF(Entry) entries; /* by role */
    Params recorded;        /* used_parameters.yml */
    RunTraits run;
    bool holds_run;
    bool holds_results; /* a checkpoint or a numbered snapshot */
} Inventory;

#define FOR_EACH_ENTRY(entry, inventory)                                                           \
    for (Entry * (entry) = (inventory)->entries.items;                                             \
         (entry) && (entry) < (inventory)->entries.items + (inventory)->entries.count; (entry)++)

/* The caller frees these. */
char *snapshot_name(int64_t number);
char *analysis_name(const Analysis *analysis, int64_t number);

/* Whether the file says that it was written under that name, and by `run` if that is known. */
bool analysis_is_from(const Analysis *analysis, const Directory *directory, const char *name,
                      const RunTraits *run);

/* Leaves out the files numbered below `first`. inventory_free follows either outcome. */
bool inventory_take(const Directory *directory, int64_t first, Inventory *inventory, Error *error);
void inventory_free(Inventory *inventory);

#endif
