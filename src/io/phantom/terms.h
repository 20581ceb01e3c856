/* The gas law, the box and the units of a set of particles, in Phantom's terms. */
#ifndef ASPHODEL_IO_PHANTOM_TERMS_H
#define ASPHODEL_IO_PHANTOM_TERMS_H

#include "io/phantom/inventory.h"

typedef struct {
    int ieos, isink, iexternalforce;
    double gamma, polyk, q; /* polyk in the units of the particles */
    bool has_energies, has_field;
    bool is_periodic;
    Units units;         /* of the dump, in cgs */
    double time_factor;  /* multiplies a time of the particles; their lengths and masses stay */
    double field_factor; /* takes their magnetic field to a permeability of 1 */
} DumpTerms;

/* Not collective. Refuses what no dump can express, whatever the particles are. `path` is that of
 * the dump. */
bool dump_check_source(const char *path, const SetHeader *header, Error *error);

/* Not collective. The same for the rest, and may read the stream. */
bool dump_choose_terms(const char *path, const SetHeader *header, QuantitySet present,
                       const Stream *stream, const DumpInventory *inventory, DumpTerms *terms,
                       Error *error);

/* Says what has been changed, and what Phantom needs beside the dump. */
void dump_report_terms(const char *path, const SetHeader *header, const DumpTerms *terms);

#endif
