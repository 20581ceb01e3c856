/* Preloaded, this makes a local disk behave like the worse of the cluster file systems.
 *
 *   FAULTY_LOCKS=idle     locks are granted and keep nobody out
 *   FAULTY_LOCKS=none     locks are refused
 *   FAULTY_WRITES=N       writes to unfinished HDF5 files fail from the N-th on */
#undef _FILE_OFFSET_BITS /* which would rename the functions */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/uio.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static int answer_to_lock(const char *mode)
{
    if (strcmp(mode, "idle") == 0)
        return 0;
    errno = ENOSYS;
    return -1;
}

static bool is_unfinished_hdf5(int descriptor)
{
    char link[PATH_MAX], target[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return readlink(link, target, sizeof target - 1) > 0 && strstr(target, ".hdf5.partial");
}

static bool fails(int descriptor)
{
    static long writes;
    const char *first = getenv("FAULTY_WRITES");
    if (!first || !is_unfinished_hdf5(descriptor) || ++writes < strtol(first, NULL, 10))
        return false;
    errno = EIO;
    return true;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int fcntl(int descriptor, int command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    bool locks = command == F_SETLK || command == F_SETLKW || command == F_OFD_SETLK;
    const char *mode = getenv("FAULTY_LOCKS");
    return locks && mode ? answer_to_lock(mode) : REAL(fcntl)(descriptor, command, argument);
}

int fcntl64(int descriptor, int command, ...) __attribute__((alias("fcntl")));

int flock(int descriptor, int operation)
{
    const char *mode = getenv("FAULTY_LOCKS");
    return mode ? answer_to_lock(mode) : REAL(flock)(descriptor, operation);
}

/* Without locks, what has been read may be out of date before it is written back. */
ssize_t pread(int descriptor, void *data, size_t size, off_t offset)
{
    enum { MICROSECONDS = 5000 };
    ssize_t length = REAL(pread)(descriptor, data, size, offset);
    if (getenv("FAULTY_LOCKS") && is_unfinished_hdf5(descriptor))
        usleep(MICROSECONDS);
    return length;
}

ssize_t pwrite(int descriptor, const void *data, size_t size, off_t offset)
{
    return fails(descriptor) ? -1 : REAL(pwrite)(descriptor, data, size, offset);
}

ssize_t pwrite64(int descriptor, const void *data, size_t size, off64_t offset)
{
    return pwrite(descriptor, data, size, offset);
}

ssize_t pwritev(int descriptor, const struct iovec *pieces, int count, off_t offset)
{
    return fails(descriptor) ? -1 : REAL(pwritev)(descriptor, pieces, count, offset);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
