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

static int belongs_to_run(const struct dirent *entry)
{
    static const char *const patterns[] = {"status",
                                           "statistics.csv",
                                           "timings.csv",
                                           "used_parameters.yml",
                                           "exact_solution.csv",
                                           "snapshot_@(+([0-9])|failed).@(hdf5|xmf)"};
    for (size_t k = 0; k < COUNT_OF(patterns); k++)
        if (fnmatch(patterns[k], entry->d_name, FNM_EXTMATCH) == 0)
            return true;
    return false;
}

static bool same_file(const char *first, const char *second)
{
    struct stat a, b;
    return first && stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

typedef enum { VISIT_REFUSE, VISIT_SPARE_INPUT, VISIT_REMOVE } Visit;

static bool visit_run_files(const Params *params, Visit visit, Error *error)
{
    struct dirent **entries = NULL;
    int count = scandir(params->output.directory, &entries, belongs_to_run, alphasort);
    if (count < 0 && errno != ENOENT)
        params_refuse(params, "output.directory", error, "cannot use the directory %s: %s",
                      params->output.directory, strerror(errno));
    for (int k = 0; k < count; k++) {
        char *path = directory_path(params, entries[k]->d_name);
        if (visit == VISIT_REFUSE)
            params_refuse(params, "output.directory", error,
                          "%s already holds a run; give --overwrite to replace it, or choose "
                          "another output.directory",
                          params->output.directory);
        else if (visit == VISIT_SPARE_INPUT && same_file(params->initial_conditions.file, path))
            params_refuse(params, "output.directory", error,
                          "the initial conditions, %s, would be overwritten; choose another "
                          "output.directory",
                          path);
        else if (visit == VISIT_REMOVE && unlink(path) != 0)
            write_failed(path, error);
        free(path);
        free(entries[k]);
    }
    free((void *)entries);
    return error->status == STATUS_OK;
}

bool directory_check(const Params *params, bool overwrite, Error *error)
{
    return visit_run_files(params, overwrite ? VISIT_SPARE_INPUT : VISIT_REFUSE, error);
}

bool directory_prepare(const Params *params, Error *error)
{
    char *path = directory_path(params, "");
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            write_failed(path, error);
        *slash = '/';
    }
    free(path);
    return error->status == STATUS_OK && visit_run_files(params, VISIT_REMOVE, error);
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
