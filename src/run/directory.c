#include "run/directory.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "io/staged_file.h"
#include "params/read.h"

char *directory_path(const Params *params, const char *name)
{
    return memory_format("%s/%s", params->output.directory, name);
}

bool directory_has(const Params *params, const char *name)
{
    char *path = directory_path(params, name);
    bool has = access(path, F_OK) == 0;
    free(path);
    return has;
}

static bool matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

static int belongs_to_run(const struct dirent *entry)
{
    return matches("@(status|@(statistics|timings).csv?(.earlier)|"
                   "used_parameters.yml|exact_solution.csv|"
                   "snapshot_@(+([0-9])|failed).@(hdf5|xmf)|"
                   "checkpoint?(_incoming|_previous|_damaged).hdf5)?(.partial)",
                   entry->d_name);
}

static bool same_file(const char *first, const char *second)
{
    struct stat a, b;
    return first && stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

typedef void Visit(const Params *params, const char *name, const void *context, Error *error);

static bool visit_run_files(const Params *params, Visit *visit, const void *context, Error *error)
{
    struct dirent **entries = NULL;
    int count = scandir(params->output.directory, &entries, belongs_to_run, alphasort);
    if (count < 0 && errno != ENOENT)
        params_refuse(params, "output.directory", error, "cannot use the directory %s: %s",
                      params->output.directory, strerror(errno));
    for (int k = 0; k < count; k++) {
        if (error->status == STATUS_OK)
            visit(params, entries[k]->d_name, context, error);
        free(entries[k]);
    }
    free((void *)entries);
    return error->status == STATUS_OK;
}

static void check_file(const Params *params, const char *name, const void *overwrite, Error *error)
{
    char *path = directory_path(params, name);
    if (!*(const bool *)overwrite)
        params_refuse(params, "output.directory", error,
                      "%s already holds a run; give --restart to continue it or --overwrite to "
                      "replace it, or choose another output.directory",
                      params->output.directory);
    else if (same_file(params->initial_conditions.file, path))
        params_refuse(params, "output.directory", error,
                      "the initial conditions, %s, would be overwritten; choose another "
                      "output.directory",
                      path);
    free(path);
}

bool directory_check(const Params *params, bool overwrite, Error *error)
{
    return visit_run_files(params, check_file, &overwrite, error);
}

bool directory_remove(const Params *params, const char *name, Error *error)
{
    char *path = directory_path(params, name);
    bool ok = unlink(path) == 0 || errno == ENOENT || write_failed(path, error);
    free(path);
    return ok;
}

static void remove_matching(const Params *params, const char *name, const void *pattern,
                            Error *error)
{
    if (matches(pattern, name))
        directory_remove(params, name, error);
}

/* A checkpoint vouches for the other files, so it goes first. */
bool directory_clear(const Params *params, Error *error)
{
    return visit_run_files(params, remove_matching, "checkpoint*", error) &&
           visit_run_files(params, remove_matching, "!(status)", error);
}

static void remove_leftover(const Params *params, const char *name, const void *first, Error *error)
{
    if (matches("@(*.partial|snapshot_failed.*|exact_solution.csv)", name) ||
        (matches("snapshot_*", name) &&
         strtoll(name + strlen("snapshot_"), NULL, 10) >= *(const int64_t *)first))
        directory_remove(params, name, error);
}

bool directory_tidy(const Params *params, int64_t first, Error *error)
{
    return visit_run_files(params, remove_leftover, &first, error);
}

bool directory_rename(const Params *params, const char *from, const char *to, Error *error)
{
    char *old = directory_path(params, from), *fresh = directory_path(params, to);
    bool ok = rename(old, fresh) == 0 || errno == ENOENT || write_failed(fresh, error);
    sync_directory_of(fresh);
    free(old);
    free(fresh);
    return ok;
}

bool directory_write(const Params *params, const char *name, const char *text, Error *error)
{
    char *path = directory_path(params, name);
    StagedFile file;
    bool ok = staged_open(&file, path, error);
    if (ok) {
        fputs(text, file.stream);
        ok = staged_close(&file, error);
    }
    free(path);
    return ok;
}

char *directory_read(const Params *params, const char *name)
{
    char *path = directory_path(params, name), *text = NULL;
    FILE *stream = fopen(path, "r");
    free(path);
    size_t capacity = 0;
    if (!stream || getdelim(&text, &capacity, '\0', stream) < 0) {
        free(text);
        text = NEW_ZEROED(char, 1);
    }
    if (stream)
        fclose(stream);
    return text;
}
