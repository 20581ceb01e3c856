/* Linked into sanitized programs. Open MPI (4.1) loses memory in these calls, so they are hidden
 * from the leak checker. Suppressing them by name would need whole stacks, and unwinding those
 * makes each start take seconds. */
#include <dlfcn.h>
#include <mpi.h>
#include <sanitizer/lsan_interface.h>

static int check_again(int status)
{
    __lsan_enable();
    return status;
}

#define UNCHECKED(call) (__lsan_disable(), check_again(call))

int MPI_Init(int *argc, char ***argv)
{
    return UNCHECKED(PMPI_Init(argc, argv));
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    return UNCHECKED(PMPI_Init_thread(argc, argv, required, provided));
}

int MPI_Finalize(void)
{
    return UNCHECKED(PMPI_Finalize());
}

int MPI_File_open(MPI_Comm comm, const char *filename, int amode, MPI_Info info, MPI_File *fh)
{
    return UNCHECKED(PMPI_File_open(comm, filename, amode, info, fh));
}

int MPI_File_write_at_all(MPI_File fh, MPI_Offset offset, const void *buf, int count,
                          MPI_Datatype datatype, MPI_Status *status)
{
    return UNCHECKED(PMPI_File_write_at_all(fh, offset, buf, count, datatype, status));
}

/* Open MPI's plug-ins stay loaded, so that leaks.supp can name them. */
int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
