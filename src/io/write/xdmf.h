/* The XDMF side file through which ParaView and VisIt read a snapshot. */
#ifndef ASPHODEL_IO_WRITE_XDMF_H
#define ASPHODEL_IO_WRITE_XDMF_H

#include "io/write/snapshot_file.h"

/* The snapshot's path with .xmf in place of .hdf5 or .h5; the caller frees it. */
char *xdmf_path(const char *snapshot);

void xdmf_print(FILE *stream, const char *snapshot, const SnapshotLayout *layout,
                const Extras *extras, const Survey *survey);

#endif
