/* A file's particles in the conventions of another format. Only cosmological files differ. */
#ifndef ASPHODEL_IO_WRITE_TRANSLATION_H
#define ASPHODEL_IO_WRITE_TRANSLATION_H

#include "io/read/particle_file.h"

typedef struct {
    SetHeader header;
    ScaleExponents exponents;
    Rescaling rescaling;
    bool changes_units; /* and so the numbers */
} Translation;

/* Collective. `target` is SOURCE_ASPHODEL, SOURCE_GADGET_HDF5, SOURCE_GADGET_1 or SOURCE_TABLE.
 * Logs every factor under `path`. `source` must outlive the result. */
bool translation_create(MPI_Comm comm, const char *path, const ParticleFile *source,
                        SourceFormat target, Translation *translation, Error *error);

#endif
