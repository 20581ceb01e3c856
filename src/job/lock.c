#include "job/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/memory.h"
#include "io/staged_file.h"
#include "params/read.h"

static const char lock_name[] = ".lock";

/* The ranks of a killed mpirun outlive it by a second or two. */
enum { ATTEMPTS = 40, MICROSECONDS_BETWEEN = 100000 };

static bool create_directories(Lock *lock, char *path, Error *error)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) == 0)
            lock->created_directories++;
        else if (errno != EEXIST)
            write_failed(path, error);
        *slash = '/';
    }
    return error->status == STATUS_OK;
}

/* A job removes the file as it ends, maybe just after another has opened it. */
static bool is_still_at(int descriptor, const char *path)
{
    struct stat opened, named;
    return fstat(descriptor, &opened) == 0 && stat(path, &named) == 0 &&
           opened.st_ino == named.st_ino;
}

static bool try_lock(Lock *lock, const Params *params, char *path, Error *error)
{
    if (!create_directories(lock, path, error))
        return false;
    lock->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock->descriptor < 0)
        return write_failed(params->output.directory, error);
    /* Not flock, which on GPFS does not reach other nodes. */
    int result = fcntl(lock->descriptor, F_OFD_SETLK,
                       &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET});
    if (result != 0 && errno != EAGAIN && errno != EACCES) {
        log_warning(MPI_COMM_SELF, "%s: cannot lock: %s; see that no other job writes there", path,
                    strerror(errno));
        return true;
    }
    if (result == 0 && is_still_at(lock->descriptor, path))
        return true;
    close(lock->descriptor);
    return false;
}

bool lock_take(Lock *lock, const Params *params, Error *error)
{
    char *path = memory_format("%s/%s", params->output.directory, lock_name);
    for (int attempt = 0; attempt < ATTEMPTS && error->status == STATUS_OK; attempt++) {
        if (attempt > 0)
            usleep(MICROSECONDS_BETWEEN);
        if (try_lock(lock, params, path, error)) {
            lock->path = path;
            return true;
        }
    }
    free(path);
    return params_refuse(params, "output.directory", error,
                         "another job is writing to %s; wait for it, stop it, or choose another "
                         "output.directory",
                         params->output.directory);
}

void lock_release(Lock *lock, const Directory *directory)
{
    if (!lock->path)
        return;
    Error ignored = {0};
    if (directory->anchor)
        directory_remove(directory, lock_name, &ignored);
    close(lock->descriptor);
    char *created = lock->path;
    for (int level = 0; level < lock->created_directories; level++) {
        created = dirname(created);
        rmdir(created);
    }
    free(lock->path);
    *lock = (Lock){0};
}
