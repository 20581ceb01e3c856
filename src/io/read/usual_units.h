/* GADGET's units over h, which a cosmological file has if it states none. */
#ifndef ASPHODEL_IO_READ_USUAL_UNITS_H
#define ASPHODEL_IO_READ_USUAL_UNITS_H

#include "io/read/particle_file.h"

/* GADGET's kpc, 1e10 Msun and km/s, which a file has over h. */
Units usual_gadget_units(void);

typedef struct {
    Units units;         /* those, or the same with Mpc, whichever the masses speak for */
    double omega_matter; /* what they then give, in the file's box; NAN if it has none */
} UsualUnits;

/* Collective. Reads the positions and the masses. */
bool usual_units_find(MPI_Comm comm, const ParticleFile *file, UsualUnits *found, Error *error);

/* Says that the file is taken to have these. */
void usual_units_report(MPI_Comm comm, const char *path, Units units);

/* For a file that is taken without expansion, and so keeps any h in its numbers. */
void report_unapplied_hubble(MPI_Comm comm, const char *path, const SetHeader *header);

#endif
