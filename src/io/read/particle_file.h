/* A file of particles in any supported format, or a numbered set of such files. Its particles have
 * one order: that of the rows in a table or a dump, otherwise by type, then by file. */
#ifndef ASPHODEL_IO_READ_PARTICLE_FILE_H
#define ASPHODEL_IO_READ_PARTICLE_FILE_H

#include "io/file_part.h"
#include "io/name_list.h"

typedef struct FileSet FileSet;

typedef struct {
    const char *path;       /* the caller's */
    const char *found_path; /* of the file that it leads to */
    SourceFormat format;
    SetHeader header;
    int64_t file_count;
    int64_t counts[PARTICLE_TYPES];
    QuantitySet present; /* in the file, for every particle that can have it */
    /* These, and zeros for velocities and internal energies that are absent. */
    QuantitySet available;
    bool has_ids;        /* if not, those without are numbered on from the largest, or from 1 */
    double kernel_gamma; /* 0 if unknown */
    /* Of a cosmological file. NaN where its types or parts differ. */
    ScaleExponents exponents;
    const Extras *extras; /* those selected, or NULL */
    Span share;           /* this rank's particles */
    FileSet *set;
} ParticleFile;

/* Collective. Checks the structure, and that there is a particle, but not the values. `error`
 * must outlive the file, which is to be closed also after a failure. */
bool particle_file_open(MPI_Comm comm, const char *path, ParticleFile *file, Error *error);
void particle_file_close(ParticleFile *file);

/* Not collective. The files that make up `name`: the file itself, the members of its set, and those
 * that these draw on through HDF5's external links, virtual datasets or external storage. */
NameList particle_file_paths(const char *name);

/* Not collective. Refuses gas in GADGET binary that has no energies, as a truncated file. */
bool particle_file_check_energy(const ParticleFile *file, Error *error);

/* Collective. The further datasets that all its gas has, for the caller to free. Never fails. */
Catalog particle_file_catalog(MPI_Comm comm, const ParticleFile *file);

/* The entries that mean the same in any units and at any scale factor, as far as there is room and
 * `allows` (or NULL) agrees. The names stay the catalog's. */
Extras catalog_unitless(const Catalog *catalog, bool (*allows)(const char *name));

/* Adds the magnetic field, if the file has one that can be read, in a unit that is not in doubt. */
void particle_file_add_field(const ParticleFile *file, Extras *extras);

/* Collective. Adds those that an HDF5 file or a dump has. */
void particle_file_add_sink_datasets(MPI_Comm comm, const ParticleFile *file, Extras *extras);

/* Collective, and at most once. Has the stream offer `extras`, which must outlive the file. They
 * are read for gas and 0 for the rest. What is wrong with one may show only when it is read. */
bool particle_file_select(MPI_Comm comm, ParticleFile *file, const Extras *extras, Error *error);

/* Collective. Warns of what the file lacks, and names what it holds beyond `available` and
 * `extras`. */
void particle_file_warn(MPI_Comm comm, const ParticleFile *file);

/* This rank's share. Its `read` takes batches of any size. */
Stream particle_file_stream(const ParticleFile *file);

#endif
