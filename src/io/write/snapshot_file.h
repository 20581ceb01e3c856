/* The HDF5 files that hold particles for other programs: snapshots and plain GADGET files. */
#ifndef ASPHODEL_IO_WRITE_SNAPSHOT_FILE_H
#define ASPHODEL_IO_WRITE_SNAPSHOT_FILE_H

#include "io/comoving.h"
#include "io/hdf5/file.h"
#include "io/write/snapshot.h"
#include "io/write/survey.h"

#define NAME_IN_RUN_ATTRIBUTE "NameInRun"
#define RUN_ATTRIBUTE "Run"

typedef struct {
    SetHeader header;
    ColumnSet columns;   /* of the stream; always with positions */
    ColumnSet in_double; /* others too if single precision cannot hold their range */
    bool lossless;       /* or if it would round them */
    bool plain_gadget;   /* scalar header values, singular names, no cells, no side file */
    int compression;
    double kernel_gamma;
    double adiabatic_index;   /* 0 if unknown */
    ScaleExponents exponents; /* 0 unless the header is cosmological */
    const char *parameters;   /* YAML, or NULL */
    PlaceInRun place;         /* written with the parameters */
} SnapshotLayout;

/* Collective. Reads the stream twice. A failure leaves nothing behind. */
bool snapshot_file_write(MPI_Comm comm, const char *path, const SnapshotLayout *layout,
                         const Stream *stream, Error *error);

/* Bytes per value of a column. */
size_t snapshot_width(const SnapshotLayout *layout, const Survey *survey, int column);

#endif
