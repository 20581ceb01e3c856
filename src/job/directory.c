#include "job/directory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/anchor.h"
#include "base/memory.h"
#include "io/staged_file.h"
#include "params/read.h"

bool directory_open(MPI_Comm comm, const Params *params, Directory *directory, Error *error)
{
    const char *name = params->output.directory;
    int descriptor = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0 && errno != ENOENT)
        params_refuse(params, "output.directory", error, "cannot use the directory %s: %s", name,
                      strerror(errno));
    char *anchor = descriptor >= 0 ? anchor_path(descriptor) : memory_format("%s", name);
    *directory = (Directory){.name = name, .anchor = anchor, .descriptor = descriptor};
    return error_agree(comm, error);
}

void directory_close(Directory *directory)
{
    if (directory->anchor && directory->descriptor >= 0)
        close(directory->descriptor);
    free(directory->anchor);
    free(directory->earlier);
    *directory = (Directory){0};
}

char *directory_path(const Directory *directory, const char *name)
{
    return memory_format("%s/%s", directory->anchor, name);
}

bool directory_has(const Directory *directory, const char *name)
{
    return fstatat(directory->descriptor, name, &(struct stat){0}, AT_SYMLINK_NOFOLLOW) == 0;
}

bool directory_remove(const Directory *directory, const char *name, Error *error)
{
    char *path = directory_path(directory, name);
    bool ok = unlink(path) == 0 || errno == ENOENT || write_failed(path, error);
    free(path);
    return ok;
}

bool directory_rename(const Directory *directory, const char *from, const char *to, Error *error)
{
    char *old = directory_path(directory, from), *fresh = directory_path(directory, to);
    bool ok = rename(old, fresh) == 0 || errno == ENOENT || write_failed(fresh, error);
    sync_directory_of(fresh);
    free(old);
    free(fresh);
    return ok;
}

/* The name that a file gets when it is put aside, for the caller to free; NULL on error. */
static char *name_aside(Directory *directory, const char *name, Error *error)
{
    for (int number = 1; !directory->earlier; number++) {
        char *earlier = memory_format("earlier_%d", number);
        if (mkdirat(directory->descriptor, earlier, 0777) == 0) {
            directory->earlier = earlier;
            break;
        }
        bool is_taken = errno == EEXIST || write_failed(directory->anchor, error);
        free(earlier);
        if (!is_taken)
            return NULL;
    }
    return memory_format("%s/%s", directory->earlier, name);
}

bool directory_put_aside(Directory *directory, const char *name, Error *error)
{
    if (!directory_has(directory, name))
        return true;
    char *aside = name_aside(directory, name, error);
    bool ok = aside && directory_rename(directory, name, aside, error);
    free(aside);
    return ok;
}

bool directory_copy_aside(Directory *directory, const char *name, Error *error)
{
    if (!directory_has(directory, name))
        return true;
    char *aside = name_aside(directory, name, error), *text = directory_read(directory, name);
    bool ok = aside && directory_write(directory, aside, text, error);
    free(aside);
    free(text);
    return ok;
}

bool directory_write(const Directory *directory, const char *name, const char *text, Error *error)
{
    char *path = directory_path(directory, name);
    StagedFile file;
    bool ok = staged_open(&file, path, error);
    if (ok) {
        fputs(text, file.stream);
        ok = staged_close(&file, error);
    }
    free(path);
    return ok;
}

char *directory_read(const Directory *directory, const char *name)
{
    char *path = directory_path(directory, name), *text = NULL;
    FILE *stream = fopen(path, "re");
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
