#include "io/staged_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

char *staged_name(const char *path)
{
    return memory_format("%s.partial", path);
}

bool write_failed(const char *path, Error *error)
{
    return error_set(error, STATUS_FAILED, "%s: cannot write: %s", path, strerror(errno));
}

bool staged_open(StagedFile *file, const char *path, Error *error)
{
    *file = (StagedFile){.path = path, .temporary = staged_name(path)};
    /* What is left under that name may be a link, whose target must not be written to. */
    unlink(file->temporary);
    file->stream = fopen(file->temporary, "wbxe");
    if (file->stream)
        return true;
    write_failed(path, error);
    free(file->temporary);
    file->temporary = NULL;
    return false;
}

/* Some file systems cannot sync a directory, and the file is whole anyway. */
void sync_directory_of(char *path)
{
    int directory = open(dirname(path), O_RDONLY | O_DIRECTORY);
    if (directory < 0)
        return;
    fsync(directory);
    close(directory);
}

bool staged_close(StagedFile *file, Error *error)
{
    if (error->status == STATUS_OK &&
        (fflush(file->stream) != 0 || ferror(file->stream) || fsync(fileno(file->stream)) != 0))
        write_failed(file->path, error);
    if (fclose(file->stream) != 0)
        write_failed(file->path, error);
    if (error->status == STATUS_OK && rename(file->temporary, file->path) != 0)
        write_failed(file->path, error);
    if (error->status == STATUS_OK)
        sync_directory_of(file->temporary);
    else
        unlink(file->temporary);
    free(file->temporary);
    *file = (StagedFile){.path = file->path};
    return error->status == STATUS_OK;
}
