#include "job/inventory.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "io/hdf5/file.h"
#include "job/checkpoint_files.h"
#include "params/read.h"

#define NUMBER "@([0-9][0-9][0-9][0-9]|[1-9][0-9][0-9][0-9]+([0-9]))"
#define SNAPSHOT_STEM "snapshot_@(failed|" NUMBER ")"
#define ANALYSIS_NAME "@(power_spectrum_" NUMBER ".csv|groups_" NUMBER ".hdf5)"

static const char *const patterns[ROLE_NONE] = {
    [ROLE_CHECKPOINT] = "checkpoint?(_incoming|_previous|_damaged).hdf5",
    [ROLE_PARTIAL] = "@(checkpoint_incoming.hdf5|" SNAPSHOT_STEM ".@(hdf5|xmf)|" ANALYSIS_NAME "|"
                     "@(statistics|timings|sinks|exact_solution).csv|used_parameters.yml).partial",
    [ROLE_ANALYSIS] = ANALYSIS_NAME,
    [ROLE_SIDE_FILE] = SNAPSHOT_STEM ".xmf",
    [ROLE_SNAPSHOT] = SNAPSHOT_STEM ".hdf5",
    [ROLE_SOLUTION] = "exact_solution.csv",
    [ROLE_TABLE] = "@(statistics|timings|sinks).csv",
    [ROLE_PARAMETERS] = "used_parameters.yml",
    [ROLE_STATUS] = "status",
};

/* How the text files begin, also after a spreadsheet has saved them. A job may have been killed
 * before it wrote to the two that are not staged. */
static const char *const beginnings[ROLE_NONE] = {
    [ROLE_SIDE_FILE] = "<?xml*<Grid Name=\"Particles\" GridType=\"Collection\"*",
    [ROLE_SOLUTION] = "*# problem: *# time: *",
    [ROLE_TABLE] = "?(*@(mass+([!a-z])kinetic_energy|seconds+([!a-z])kick_seconds|vz?spin_x)*)",
    [ROLE_STATUS] = "?(@(running|stopped|failed|finished)?([\r\n]*))",
};

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

char *snapshot_name(int64_t number)
{
    return memory_format("snapshot_%04" PRId64 ".hdf5", number);
}

char *analysis_name(const Analysis *analysis, int64_t number)
{
    return memory_format("%s_%04" PRId64 ".%s", analysis->stem, number, analysis->extension);
}

bool analysis_is_from(const Analysis *analysis, const Directory *directory, const char *name,
                      const RunTraits *run)
{
    char *path = directory_path(directory, name);
    struct stat status;
    uint64_t identity;
    bool is_from_a_run = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                         analysis->names_run(path, name, &identity);
    free(path);
    return is_from_a_run && (!run->has_identity || identity == run->identity);
}

static Entry entry_named(const char *name)
{
    Entry entry = {.number = UNNUMBERED};
    while (entry.role < ROLE_NONE && !matches(patterns[entry.role], name))
        entry.role++;
    if (entry.role == ROLE_SNAPSHOT || entry.role == ROLE_SIDE_FILE ||
        entry.role == ROLE_ANALYSIS) {
        const char *digits = strrchr(name, '_') + 1;
        entry.number = isdigit(*digits) ? strtoll(digits, NULL, 10) : UNNUMBERED;
    }
    for (size_t k = 0; k < ANALYSIS_COUNT && entry.role == ROLE_ANALYSIS; k++)
        if (strncmp(name, analyses[k].stem, strlen(analyses[k].stem)) == 0)
            entry.analysis = &analyses[k];
    return entry;
}

static bool begins_like(const char *path, const char *pattern)
{
    enum { LOOKED_AT = 256 };
    char text[LOOKED_AT + 1] = "";
    FILE *stream = fopen(path, "re");
    if (!stream)
        return false;
    size_t length = fread(text, 1, LOOKED_AT, stream);
    bool is_text = !ferror(stream) && length == strlen(text);
    fclose(stream);
    return is_text && matches(pattern, text);
}

static bool is_damaged(const char *path)
{
    Error ignored = {0};
    Hdf5File file;
    bool opens = hdf5_open(path, &file, &ignored);
    hdf5_close(&file);
    return !opens;
}

static bool is_own_file(const Directory *directory, const Entry *entry, Inventory *inventory)
{
    char *path = directory_path(directory, entry->name);
    struct stat status;
    bool is_ours = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    if (is_ours && entry->role == ROLE_PARAMETERS) {
        char *text = directory_read(directory, entry->name);
        is_ours = provenance_parse(&inventory->recorded, text);
        inventory->run.params = is_ours ? &inventory->recorded : NULL;
        free(text);
    } else if (is_ours && entry->role == ROLE_CHECKPOINT) {
        is_ours = checkpoint_recognizes(path) || (inventory->holds_run && is_damaged(path));
    } else if (is_ours && entry->role == ROLE_PARTIAL) {
        is_ours = inventory->holds_run;
    } else if (is_ours && entry->analysis) {
        is_ours = inventory->holds_run &&
                  analysis_is_from(entry->analysis, directory, entry->name, &inventory->run);
    } else if (is_ours) {
        is_ours = begins_like(path, beginnings[entry->role]);
    }
    free(path);
    return is_ours;
}

/* Without a checkpoint, the first snapshot tells the identity. Times rise with the numbers, which
 * gives away the copies that do not state their names. */
static void judge_snapshots(const Directory *directory, Inventory *inventory)
{
    RunTraits *run = &inventory->run;
    double last_time = -INFINITY;
    FOR_EACH_ENTRY (entry, inventory) {
        if (entry->role != ROLE_SNAPSHOT)
            continue;
        Provenance provenance = provenance_read(directory, entry->name);
        entry->is_damaged = inventory->holds_run && !provenance.opens;
        entry->is_ours = provenance_fits(&provenance, directory, run) &&
                         (provenance.identity != 0 || entry->number == UNNUMBERED ||
                          provenance.time > last_time);
        if (entry->is_ours && entry->number == 0 && !run->has_identity)
            *run = (RunTraits){run->params, true, provenance.identity};
        if (entry->is_ours)
            last_time = provenance.time;
        inventory->holds_run |= entry->is_ours;
        provenance_free(&provenance);
    }
}

static int by_role_and_number(const void *first, const void *second)
{
    const Entry *a = first, *b = second;
    return a->role != b->role ? (int)a->role - (int)b->role : strverscmp(a->name, b->name);
}

static bool is_beside_foreign_snapshot(const Inventory *inventory, const Entry *side_file)
{
    Entry key = {
        .role = ROLE_SNAPSHOT,
        .name = memory_format("%.*s.hdf5", (int)strcspn(side_file->name, "."), side_file->name)};
    const Entry *snapshot = bsearch(&key, inventory->entries.items, inventory->entries.count,
                                    sizeof key, by_role_and_number);
    free(key.name);
    return snapshot && !snapshot->is_ours && !snapshot->is_damaged;
}

static void judge_role(const Directory *directory, Role role, Inventory *inventory)
{
    FOR_EACH_ENTRY (entry, inventory) {
        if (entry->role != role)
            continue;
        entry->is_ours = is_own_file(directory, entry, inventory) &&
                         (role != ROLE_SIDE_FILE ||
                          (inventory->holds_run && !is_beside_foreign_snapshot(inventory, entry)));
        inventory->holds_run |= entry->is_ours;
    }
}

/* Each role needs the verdicts on those before it. */
static void judge(const Directory *directory, Inventory *inventory)
{
    for (Role role = ROLE_STATUS; role > ROLE_SNAPSHOT; role--)
        judge_role(directory, role, inventory);
    judge_role(directory, ROLE_CHECKPOINT, inventory);
    judge_snapshots(directory, inventory);
    judge_role(directory, ROLE_SIDE_FILE, inventory);
    judge_role(directory, ROLE_ANALYSIS, inventory);
    judge_role(directory, ROLE_PARTIAL, inventory);
    FOR_EACH_ENTRY (entry, inventory)
        inventory->holds_results |=
            entry->is_ours && (entry->role == ROLE_CHECKPOINT || entry->number != UNNUMBERED);
}

static void learn_identity(const Directory *directory, RunTraits *run)
{
    for (Slot slot = SLOT_INCOMING; slot < SLOT_NONE && !run->has_identity; slot++) {
        char *path = checkpoints_path(directory, slot);
        run->has_identity = checkpoint_read_identity(path, &run->identity);
        free(path);
    }
}

bool inventory_take(const Directory *directory, int64_t first, Inventory *inventory, Error *error)
{
    *inventory = (Inventory){0};
    params_init(&inventory->recorded);
    DIR *listing = opendir(directory->anchor);
    if (!listing)
        return errno == ENOENT || error_set(error, STATUS_BAD_INPUT, "%s: cannot list: %s",
                                            directory->name, strerror(errno));
    for (const struct dirent *found = readdir(listing); found; found = readdir(listing)) {
        Entry entry = entry_named(found->d_name);
        if (entry.role == ROLE_NONE || (entry.number != UNNUMBERED && entry.number < first))
            continue;
        entry.name = memory_format("%s", found->d_name);
        LIST_APPEND(&inventory->entries, entry);
    }
    closedir(listing);
    if (inventory->entries.count > 0)
        qsort(inventory->entries.items, inventory->entries.count, sizeof(Entry),
              by_role_and_number);
    learn_identity(directory, &inventory->run);
    judge(directory, inventory);
    return true;
}

void inventory_free(Inventory *inventory)
{
    for (size_t k = 0; k < inventory->entries.count; k++)
        free(inventory->entries.items[k].name);
    LIST_FREE(&inventory->entries);
    params_free(&inventory->recorded);
}
