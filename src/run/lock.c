#include "run/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/memory.h"
#include "io/staged_file.h"
#include "params/read.h"
#include "run/directory.h"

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
    int result = flock(lock->descriptor, LOCK_EX | LOCK_NB);
    if (result != 0 && errno != EWOULDBLOCK) {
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
    char *path = directory_path(params, ".lock");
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

void lock_release(Lock *lock)
{
    if (!lock->path)
        return;
    unlink(lock->path);
    close(lock->descriptor);
    char *directory = lock->path;
    for (int level = 0; level < lock->created_directories; level++) {
        directory = dirname(directory);
        rmdir(directory);
    }
    free(lock->path);
    *lock = (Lock){0};
}
