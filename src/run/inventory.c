#include "run/inventory.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "io/hdf5_attribute.h"
#include "io/same_file.h"
#include "io/snapshot_file.h"
#include "params/compare.h"
#include "params/read.h"
#include "run/checkpoint.h"

#define SNAPSHOT_STEM "snapshot_@(failed|[0-9][0-9][0-9][0-9]|[1-9][0-9][0-9][0-9]+([0-9]))"

static const char *const patterns[ROLE_NONE] = {
    [ROLE_CHECKPOINT] = "checkpoint?(_incoming|_previous|_damaged).hdf5",
    [ROLE_PARTIAL] = "@(checkpoint_incoming.hdf5|" SNAPSHOT_STEM ".@(hdf5|xmf)|"
                     "@(statistics|timings|exact_solution).csv|used_parameters.yml).partial",
    [ROLE_SIDE_FILE] = SNAPSHOT_STEM ".xmf",
    [ROLE_SNAPSHOT] = SNAPSHOT_STEM ".hdf5",
    [ROLE_SOLUTION] = "exact_solution.csv",
    [ROLE_TABLE] = "@(statistics|timings).csv",
    [ROLE_PARAMETERS] = "used_parameters.yml",
    [ROLE_STATUS] = "status",
};

/* How the text files begin, also after a spreadsheet has saved them. A job may have been killed
 * before it wrote to the two that are not staged. */
static const char *const beginnings[ROLE_NONE] = {
    [ROLE_SIDE_FILE] = "<?xml*<Grid Name=\"Particles\" GridType=\"Collection\"*",
    [ROLE_SOLUTION] = "*# problem: *# time: *",
    [ROLE_TABLE] = "?(*@(mass+([!a-z])kinetic_energy|seconds+([!a-z])kick_seconds)*)",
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

static Entry entry_named(const char *name)
{
    Entry entry = {.number = UNNUMBERED};
    while (entry.role < ROLE_NONE && !matches(patterns[entry.role], name))
        entry.role++;
    if (entry.role == ROLE_SNAPSHOT || entry.role == ROLE_SIDE_FILE) {
        const char *digits = strchr(name, '_') + 1;
        entry.number = isdigit(*digits) ? strtoll(digits, NULL, 10) : UNNUMBERED;
    }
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

/* `params` are initialized by the caller. */
static bool parse_record(Params *params, const char *text)
{
    Error ignored = {0};
    return text && params_parse(params, text, strlen(text), "record", &ignored) &&
           params_has(params, "time.end");
}

static bool is_physics(const ParamRow *row)
{
    return !row->may_change;
}

/* A run may have been moved, or forced to go on with other physics. */
static bool is_same_run(const Params *written, const Params *run, const Directory *directory)
{
    if (is_same_file(written->output.directory, directory->anchor))
        return true;
    return run && (strcmp(written->output.directory, run->output.directory) == 0 ||
                   params_agree(written, run, is_physics));
}

bool inventory_read_snapshot(const Directory *directory, const char *name, Params *params)
{
    char *path = directory_path(directory, name), *text = NULL, *written_as = NULL;
    Error ignored = {0};
    Hdf5File file;
    if (hdf5_open(path, &file, &ignored)) {
        text = hdf5_get_text(&file, "Asphodel", "Parameters");
        written_as = hdf5_get_text(&file, "Asphodel", NAME_IN_RUN_ATTRIBUTE);
    }
    hdf5_close(&file);
    /* Not every snapshot of format 1 has the name. */
    bool ok = (!written_as || strcmp(written_as, name) == 0) && parse_record(params, text);
    free(written_as);
    free(text);
    free(path);
    return ok;
}

bool inventory_owns_snapshot(const Directory *directory, const char *name, const Params *run)
{
    Params written;
    params_init(&written);
    bool owns =
        inventory_read_snapshot(directory, name, &written) && is_same_run(&written, run, directory);
    params_free(&written);
    return owns;
}

static bool is_damaged(const char *path)
{
    Error ignored = {0};
    Hdf5File file;
    bool opens = hdf5_open(path, &file, &ignored);
    hdf5_close(&file);
    return !opens;
}

static bool was_written_by_run(const Directory *directory, const Entry *entry, Inventory *inventory)
{
    char *path = directory_path(directory, entry->name);
    struct stat status;
    bool is_ours = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    if (is_ours && entry->role == ROLE_PARAMETERS) {
        char *text = directory_read(directory, entry->name);
        is_ours = inventory->has_record = parse_record(&inventory->recorded, text);
        free(text);
    } else if (is_ours && entry->role == ROLE_SNAPSHOT) {
        is_ours = inventory_owns_snapshot(directory, entry->name,
                                          inventory->has_record ? &inventory->recorded : NULL);
    } else if (is_ours && entry->role == ROLE_CHECKPOINT) {
        is_ours = checkpoint_recognizes(path) || (inventory->holds_run && is_damaged(path));
    } else if (is_ours && entry->role == ROLE_PARTIAL) {
        is_ours = inventory->holds_run;
    } else if (is_ours) {
        is_ours = begins_like(path, beginnings[entry->role]);
    }
    free(path);
    return is_ours;
}

static bool has_foreign_snapshot(const Inventory *inventory, int64_t number)
{
    for (size_t k = 0; k < inventory->entries.count; k++) {
        const Entry *entry = &inventory->entries.items[k];
        if (entry->role == ROLE_SNAPSHOT && entry->number == number)
            return !entry->is_ours;
    }
    return false;
}

/* From the last role to the first, because the later ones vouch for the earlier. */
static void judge(const Directory *directory, Inventory *inventory)
{
    bool any_foreign_snapshot = false;
    for (size_t k = inventory->entries.count; k-- > 0;) {
        Entry *entry = &inventory->entries.items[k];
        entry->is_ours = was_written_by_run(directory, entry, inventory);
        if (entry->role == ROLE_SIDE_FILE && entry->is_ours)
            entry->is_ours =
                inventory->holds_run &&
                !(any_foreign_snapshot && has_foreign_snapshot(inventory, entry->number));
        any_foreign_snapshot |= entry->role == ROLE_SNAPSHOT && !entry->is_ours;
        inventory->holds_run |= entry->is_ours;
        inventory->holds_results |=
            entry->is_ours && (entry->role == ROLE_CHECKPOINT || entry->number != UNNUMBERED);
    }
}

static int by_role(const void *first, const void *second)
{
    const Entry *a = first, *b = second;
    return a->role != b->role ? (int)a->role - (int)b->role : strverscmp(a->name, b->name);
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
        qsort(inventory->entries.items, inventory->entries.count, sizeof(Entry), by_role);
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
