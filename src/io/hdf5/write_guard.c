#include "io/hdf5/write_guard.h"

#include <errno.h>

static const Hdf5File *guarded;

void write_guard_set(const Hdf5File *file)
{
    guarded = file && comm_size(file->comm) > 1 ? file : NULL;
}

/* HDF5 calls this in place of MPI's own, by MPI's profiling interface. An error handler would not
 * do, because Open MPI 4.1 reports a failure only as a short count. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): each MPI has its own
int MPI_File_write_at(MPI_File handle, MPI_Offset offset, const void *data, int count,
                      MPI_Datatype type, MPI_Status *status)
{
    if (!guarded || status == MPI_STATUS_IGNORE)
        return PMPI_File_write_at(handle, offset, data, count, type, status);
    errno = 0;
    int result = PMPI_File_write_at(handle, offset, data, count, type, status), cause = errno;
    MPI_Count size = 0;
    int written = 0;
    MPI_Type_size_x(type, &size);
    if (result == MPI_SUCCESS)
        MPI_Get_count(status, type, &written);
    if (result == MPI_SUCCESS && (written == count || size == 0))
        return result;
    errno = cause ? cause : EIO;
    write_failed(guarded->path, guarded->error);
    hdf5_abandon(guarded);
}
