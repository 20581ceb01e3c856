#include "job/clearance.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "base/log.h"
#include "engine/timeline.h"
#include "io/write/xdmf.h"
#include "params/compare.h"
#include "params/read.h"
#include "params/write.h"
#include "physics/sinks/settings.h"

static bool continues(const Clearance *clearance)
{
    return clearance->entrance == ENTER_RESUMING;
}

static bool is_input(const Clearance *clearance, const Entry *entry)
{
    char *path = directory_path(clearance->directory, entry->name);
    bool is_one = input_files_match(&clearance->inputs, path) != NULL;
    free(path);
    return is_one;
}

static bool is_in_the_way(const Clearance *clearance, const Entry *entry)
{
    if (entry->role == ROLE_SOLUTION)
        return clearance->params->initial_conditions.problem != NULL;
    if (strcmp(entry->name, SINK_TABLE) == 0)
        return sink_settings(clearance->params)->enabled;
    if (entry->analysis && !entry->analysis->is_wanted(clearance->params))
        return false;
    return entry->number < clearance->snapshots.first + clearance->snapshots.count;
}

/* Beside a checkpoint, these are the run's own in whatever state, and must not hold it up. */
static bool is_bookkeeping(const Clearance *clearance, const Entry *entry)
{
    return continues(clearance) && (entry->role == ROLE_CHECKPOINT || entry->role == ROLE_TABLE ||
                                    entry->role == ROLE_PARAMETERS);
}

static void check_entry(const Clearance *clearance, const Entry *entry, Error *error)
{
    const Params *params = clearance->params;
    const char *directory = clearance->directory->name;
    if (is_bookkeeping(clearance, entry) || !(entry->is_ours || is_in_the_way(clearance, entry)))
        return;
    if (!(entry->role == ROLE_PARAMETERS && entry->is_ours) && is_input(clearance, entry))
        params_refuse(params, "output.directory", error,
                      "%s/%s is an input of this run, and would be overwritten; choose another "
                      "output.directory",
                      directory, entry->name);
    else if (!entry->is_ours && !entry->is_damaged)
        params_refuse(params, "output.directory", error,
                      "%s/%s was not written by a run in that directory, and this run needs its "
                      "name; move it away, or choose another output.directory",
                      directory, entry->name);
}

bool clearance_check(Clearance *clearance, Error *error)
{
    Inventory *inventory = &clearance->inventory;
    if (!inventory_take(clearance->directory, clearance->snapshots.first, inventory, error))
        return false;
    if (inventory->holds_run && clearance->entrance == ENTER_EMPTY)
        return params_refuse(clearance->params, "output.directory", error,
                             "%s already holds a run; give --restart to continue it or --overwrite "
                             "to replace it, or choose another output.directory",
                             clearance->directory->name);
    const Params *params = clearance->params;
    InputNames names = {params->initial_conditions.file, params_file(params),
                        params->initial_conditions.profile};
    if (inventory->entries.count > 0)
        clearance->inputs = input_files_find(&names);
    /* A snapshot is named sooner than its side file. */
    for (int side_files = 0; side_files <= 1; side_files++)
        FOR_EACH_ENTRY (entry, inventory)
            if (error->status == STATUS_OK && (entry->role == ROLE_SIDE_FILE) == side_files)
                check_entry(clearance, entry, error);
    return error->status == STATUS_OK;
}

void clearance_free(Clearance *clearance)
{
    inventory_free(&clearance->inventory);
    LIST_FREE(&clearance->inputs);
}

static bool shapes_snapshots(const ParamRow *row)
{
    static const char others[] =
        "@(checkpoint.*|parallel.*|output.directory|output.statistics_interval|time.end)";
    return fnmatch(others, row->key, FNM_EXTMATCH) != 0;
}

/* NAN if the run ends before it. */
static double time_of_snapshot(const Clearance *clearance, int64_t number)
{
    const Params *params = clearance->params;
    double time = clearance->last_snapshot_time;
    for (int64_t k = clearance->snapshots.first; k <= number && !isnan(time); k++)
        time = time < params->time.end ? next_output_time(params, time) : NAN;
    return time;
}

/* Whether the job will write the snapshot just so again. */
static bool repeats(const Clearance *clearance, const Entry *snapshot)
{
    Provenance then = provenance_read(clearance->directory, snapshot->name);
    bool same = params_agree(clearance->params, &then.params, shapes_snapshots) &&
                (snapshot->number == UNNUMBERED ||
                 time_of_snapshot(clearance, snapshot->number) == then.time);
    provenance_free(&then);
    return same;
}

/* Of an analysis. Without its snapshot, nothing shows that the job will write the same again. */
static bool has_lost_snapshot(const Clearance *clearance, const Entry *entry)
{
    char *name = snapshot_name(entry->number);
    bool has_lost = !directory_has(clearance->directory, name);
    free(name);
    return has_lost;
}

static bool has_later_statistics(const Clearance *clearance)
{
    char *text = directory_read(clearance->directory, "statistics.csv");
    int64_t lines = 0;
    for (const char *end = strchr(text, '\n'); end; end = strchr(end + 1, '\n'))
        lines++;
    free(text);
    return lines > 1 + clearance->statistics_rows;
}

/* Whether the directory holds results that the job neither continues nor may discard. A run that
 * starts again may have other initial conditions, and may never come as far. */
static bool has_results_to_keep(const Clearance *clearance)
{
    const Inventory *inventory = &clearance->inventory;
    if (!continues(clearance))
        return clearance->entrance == ENTER_AGAIN &&
               (inventory->holds_results || has_later_statistics(clearance));
    FOR_EACH_ENTRY (entry, inventory)
        if (entry->is_ours && ((entry->role == ROLE_SNAPSHOT && !repeats(clearance, entry)) ||
                               (entry->analysis && has_lost_snapshot(clearance, entry))))
            return true;
    return inventory->run.params &&
           !params_agree(clearance->params, inventory->run.params, shapes_snapshots) &&
           has_later_statistics(clearance);
}

typedef enum { LEAVE, REMOVE, PUT_ASIDE, COPY_ASIDE } Fate;

static bool is_changed_input(const Clearance *clearance, const Entry *entry)
{
    char *before = directory_read(clearance->directory, entry->name);
    char *now = params_to_yaml(clearance->params);
    bool differs = strcmp(before, now) != 0;
    free(before);
    free(now);
    return differs && is_input(clearance, entry);
}

static Fate fate_of(const Clearance *clearance, const Entry *entry, bool keeps_results)
{
    if (!entry->is_ours)
        return is_bookkeeping(clearance, entry) && entry->role != ROLE_TABLE ? PUT_ASIDE : LEAVE;
    Fate of_result = keeps_results ? PUT_ASIDE : REMOVE;
    switch (entry->role) {
    case ROLE_STATUS:
        return LEAVE;
    case ROLE_PARAMETERS:
        return keeps_results || is_changed_input(clearance, entry) ? COPY_ASIDE : LEAVE;
    case ROLE_TABLE:
        return !continues(clearance) ? of_result : keeps_results ? COPY_ASIDE : LEAVE;
    case ROLE_CHECKPOINT:
        return continues(clearance) ? LEAVE : of_result;
    case ROLE_SNAPSHOT:
    case ROLE_SIDE_FILE:
    case ROLE_ANALYSIS:
        /* Those that will be written again stay until then. */
        return continues(clearance) && !keeps_results && entry->number != UNNUMBERED ? LEAVE
                                                                                     : of_result;
    case ROLE_SOLUTION:
        return of_result;
    default:
        return REMOVE;
    }
}

bool clearance_carry_out(const Clearance *clearance, Error *error)
{
    Directory *directory = clearance->directory;
    bool keeps_results = has_results_to_keep(clearance), ok = true;
    FOR_EACH_ENTRY (entry, &clearance->inventory) {
        Fate fate = ok ? fate_of(clearance, entry, keeps_results) : LEAVE;
        if (fate == REMOVE)
            ok = directory_remove(directory, entry->name, error);
        else if (fate == PUT_ASIDE)
            ok = directory_put_aside(directory, entry->name, error);
        else if (fate == COPY_ASIDE)
            ok = directory_copy_aside(directory, entry->name, error);
    }
    if (ok && directory->earlier)
        log_warning(MPI_COMM_SELF, "%s kept in %s/%s",
                    !keeps_results         ? "files that this job replaces are"
                    : continues(clearance) ? "the results from after the checkpoint are"
                                           : "the run has no checkpoint, so it starts again; what "
                                             "it had written is",
                    directory->name, directory->earlier);
    return ok;
}

bool clearance_make_way(Directory *directory, const RunTraits *run, const char *name, Error *error)
{
    if (!directory_has(directory, name))
        return true;
    Provenance provenance = provenance_read(directory, name);
    char *side_file = xdmf_path(name);
    if (!provenance_fits(&provenance, directory, run) &&
        directory_put_aside(directory, name, error) &&
        directory_put_aside(directory, side_file, error))
        log_warning(MPI_COMM_SELF, "%s/%s %s, and is kept in %s", directory->name, name,
                    provenance.opens ? "is not from this run" : "does not open",
                    directory->earlier);
    free(side_file);
    provenance_free(&provenance);
    return error->status == STATUS_OK;
}

bool clearance_make_way_for_analysis(Directory *directory, const RunTraits *run,
                                     const Analysis *analysis, const char *name, Error *error)
{
    if (directory_has(directory, name) && !analysis_is_from(analysis, directory, name, run) &&
        directory_put_aside(directory, name, error))
        log_warning(MPI_COMM_SELF, "%s/%s is not from this run, and is kept in %s", directory->name,
                    name, directory->earlier);
    return error->status == STATUS_OK;
}
