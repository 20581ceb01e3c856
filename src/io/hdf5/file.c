#include "io/hdf5/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/anchor.h"
#include "base/memory.h"
#include "io/hdf5/write_guard.h"

/* Room for groups, attributes and dataset headers, which HDF5 writes when the file is closed. */
enum { METADATA_BYTES = 256 * 1024 };
enum { REASON_SIZE = 256 };

/* HDF5 uses no shared file pointers, and in Open MPI 4.1 each of their components does harm: one
 * overruns a buffer with a long path, one makes two files per rank, and sm can fail or hang on the
 * semaphore of a killed job. One has to be loaded, but at this priority it is never chosen. */
void hdf5_prepare_mpi(void)
{
    setenv("OMPI_MCA_sharedfp", "sm", false);
    setenv("OMPI_MCA_sharedfp_sm_priority", "-1", false);
}

static void silence_library(void)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

static herr_t keep_innermost(unsigned depth, const H5E_error2_t *entry, void *reason)
{
    if (depth == 0 && entry->desc)
        snprintf(reason, REASON_SIZE, "%.*s", (int)strcspn(entry->desc, "\n"), entry->desc);
    return 0;
}

/* MPI-IO passes on little of what the system said, but leaves it in errno. */
static bool is_storage_fault(int number)
{
    return number == ENOSPC || number == EDQUOT || number == EFBIG || number == EIO ||
           number == ESTALE || number == EROFS;
}

/* Each structure in a file has a version, and the library calls one beyond its own bad. */
static bool is_unknown_version(const char *reason)
{
    return strcasestr(reason, "version") &&
           (strcasestr(reason, "bad") || strcasestr(reason, "unknown") ||
            strcasestr(reason, "wrong"));
}

bool hdf5_check(const Hdf5File *file, int64_t result, const char *object)
{
    if (result >= 0)
        return true;
    bool writing = file->comm != MPI_COMM_NULL;
    if (writing && is_storage_fault(errno))
        return write_failed(file->path, file->error);
    char reason[REASON_SIZE] = "HDF5 gives no reason";
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, reason);
    if (!writing && is_unknown_version(reason))
        return error_set(file->error, STATUS_BAD_INPUT,
                         "%s: cannot read %s: it was written by a newer HDF5 than this program's "
                         "%d.%d.%d, or else is damaged (%s); write it with h5py's libver='v108', "
                         "or build Asphodel with the newer HDF5",
                         file->path, object, H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE, reason);
    return error_set(file->error, writing ? STATUS_FAILED : STATUS_BAD_INPUT,
                     "%s: cannot %s %s: %s", file->path, writing ? "write" : "read", object,
                     reason);
}

/* A write that fails inside MPI-IO prints from every rank and can leave HDF5 unable to close the
 * file, so a full disk has to show before anything is written. */
bool hdf5_reserve(Hdf5File *file, int64_t bytes)
{
    file->reserved_bytes += bytes;
    if (file->staged.stream &&
        fallocate(fileno(file->staged.stream), FALLOC_FL_KEEP_SIZE, 0, file->reserved_bytes) != 0 &&
        errno != EOPNOTSUPP)
        write_failed(file->path, file->error);
    return error_agree(file->comm, file->error);
}

/* Not every file system can reserve. Data that does not fit is then an ordinary error, but HDF5
 * hangs or crashes if its metadata does not, so that room is tried out with a nameless file. */
static void try_room_for_metadata(const Hdf5File *file)
{
    char *name = staged_name(file->staged.temporary);
    int descriptor = open(name, O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    if (descriptor >= 0) {
        unlink(name);
        int result = posix_fallocate(descriptor, 0, METADATA_BYTES);
        close(descriptor);
        errno = result;
    }
    if (errno != 0)
        write_failed(file->path, file->error);
    free(name);
}

/* To write several stretches, ROMIO reads and rewrites all that lies between them, which is other
 * ranks' data. It counts on locks to make that safe, and many cluster file systems have none that
 * reach from node to node. */
static void use_mpi_io(hid_t access, MPI_Comm comm)
{
    MPI_Info hints;
    MPI_Info_create(&hints);
    MPI_Info_set(hints, "romio_ds_write", "disable");
    H5Pset_fapl_mpio(access, comm, hints);
    MPI_Info_free(&hints);
}

static void create_together(Hdf5File *file)
{
    hid_t creation = H5Pcreate(H5P_FILE_CREATE);
    H5Pset_obj_track_times(creation, false);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    use_mpi_io(access, file->comm);
    /* The format of HDF5 1.8 is the first with attributes above 64 KiB. */
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    /* ROMIO would take all before a colon in the real name for the type of the file system. */
    char *name = anchor_path(file->descriptor);
    write_guard_set(file);
    file->id = H5Fcreate(name, H5F_ACC_TRUNC, creation, access);
    hdf5_check(file, file->id, "the file");
    free(name);
    H5Pclose(access);
    H5Pclose(creation);
}

static bool open_on_every_rank(Hdf5File *file)
{
    char *temporary = staged_name(file->path);
    file->descriptor = open(temporary, O_WRONLY | O_CLOEXEC);
    if (file->descriptor < 0 && errno == ENOENT)
        error_set(file->error, STATUS_FAILED,
                  "%s: rank %d does not see the file that rank 0 has made; write to a file system "
                  "that all nodes share",
                  basename(file->path), comm_rank(file->comm));
    else if (file->descriptor < 0)
        write_failed(file->path, file->error);
    free(temporary);
    return error_agree(file->comm, file->error);
}

bool hdf5_create(MPI_Comm comm, const char *path, Hdf5File *file, Error *error)
{
    silence_library();
    *file = (Hdf5File){
        .id = H5I_INVALID_HID, .path = path, .error = error, .comm = comm, .descriptor = -1};
    if (comm_rank(comm) == 0 && staged_open(&file->staged, path, error))
        try_room_for_metadata(file);
    if (hdf5_reserve(file, METADATA_BYTES) && open_on_every_rank(file))
        create_together(file);
    if (error_agree(comm, error))
        return true;
    write_guard_set(NULL);
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->staged.stream)
        staged_close(&file->staged, error);
    return false;
}

/* Each node has its own cache of the file. */
static void sync_own_writes(const Hdf5File *file)
{
    if (fsync(file->descriptor) != 0)
        write_failed(file->path, file->error);
}

/* Cutting a file at its own end frees what was reserved beyond it. */
static void release_spare_room(const Hdf5File *file)
{
    int descriptor = fileno(file->staged.stream);
    struct stat status;
    if (fstat(descriptor, &status) != 0 || ftruncate(descriptor, status.st_size) != 0)
        write_failed(file->path, file->error);
}

/* Closing writes the metadata even of a failed file, so that file frees its disk space first. */
static void prepare_to_close(const Hdf5File *file)
{
    Error *error = file->error;
    /* A network file system may report a full disk only now. */
    if (error_agree(file->comm, error))
        sync_own_writes(file);
    if (error_agree(file->comm, error) && file->staged.stream)
        try_room_for_metadata(file);
    if (error->status != STATUS_OK && file->staged.stream &&
        ftruncate(fileno(file->staged.stream), 0) != 0)
        write_failed(file->path, error);
    error_agree(file->comm, error);
}

void hdf5_abandon(const Hdf5File *file)
{
    char *temporary = staged_name(file->path);
    unlink(temporary);
    free(temporary);
    error_abort("%s", file->error->message);
}

static void give_up_closing(union sigval argument)
{
    const Hdf5File *file = argument.sival_ptr;
    error_set(file->error, STATUS_FAILED, "%s: cannot write: closing the file does not end",
              file->path);
    hdf5_abandon(file);
}

/* For failures that the guard does not see, and for the library, which cannot replace a function of
 * MPI. The data is on disk by now, so only a file server that is away takes minutes. */
static herr_t close_within_time(Hdf5File *file)
{
    enum { SECONDS_IF_FAILED = 3, SECONDS_IF_SOUND = 900 };
    struct sigevent event = {.sigev_notify = SIGEV_THREAD,
                             .sigev_notify_function = give_up_closing,
                             .sigev_value.sival_ptr = file};
    struct itimerspec wait = {
        .it_value.tv_sec = file->error->status == STATUS_OK ? SECONDS_IF_SOUND : SECONDS_IF_FAILED};
    timer_t timer;
    if (comm_size(file->comm) == 1 || !file->staged.stream ||
        timer_create(CLOCK_MONOTONIC, &event, &timer) != 0)
        return H5Fclose(file->id);
    timer_settime(timer, 0, &wait, NULL);
    herr_t result = H5Fclose(file->id);
    timer_delete(timer);
    return result;
}

bool hdf5_commit(Hdf5File *file)
{
    Error *error = file->error;
    prepare_to_close(file);
    if (hdf5_check(file, close_within_time(file), "the file") && error->status == STATUS_OK)
        sync_own_writes(file);
    file->id = H5I_INVALID_HID;
    write_guard_set(NULL);
    close(file->descriptor);
    error_agree(file->comm, error);
    if (file->staged.stream) {
        release_spare_room(file);
        staged_close(&file->staged, error);
    }
    return error_agree(file->comm, error);
}

void hdf5_add_group(Hdf5File *file, const char *group)
{
    if (hdf5_has(file, group))
        return;
    hid_t creation = H5Pcreate(H5P_GROUP_CREATE);
    H5Pset_obj_track_times(creation, false);
    hid_t id = H5Gcreate2(file->id, group, H5P_DEFAULT, creation, H5P_DEFAULT);
    if (hdf5_check(file, id, group))
        H5Gclose(id);
    H5Pclose(creation);
}

void hdf5_add_link(Hdf5File *file, const char *object, const char *name)
{
    hdf5_check(file, H5Lcreate_hard(file->id, object, file->id, name, H5P_DEFAULT, H5P_DEFAULT),
               name);
}

bool hdf5_open(const char *path, Hdf5File *file, Error *error)
{
    silence_library();
    *file = (Hdf5File){.path = path, .error = error, .comm = MPI_COMM_NULL};
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    /* Many cluster file systems have no locks. */
    H5Pset_file_locking(access, false, true);
    file->id = H5Fopen(path, H5F_ACC_RDONLY, access);
    bool opened = hdf5_check(file, file->id, "the file");
    H5Pclose(access);
    return opened;
}

void hdf5_close(Hdf5File *file)
{
    if (file->id >= 0)
        H5Fclose(file->id);
    file->id = H5I_INVALID_HID;
}

bool hdf5_recognizes(const char *path)
{
    silence_library();
    return H5Fis_hdf5(path) > 0;
}

bool hdf5_has(const Hdf5File *file, const char *object)
{
    return strcmp(object, "/") == 0 || H5Lexists(file->id, object, H5P_DEFAULT) > 0;
}
