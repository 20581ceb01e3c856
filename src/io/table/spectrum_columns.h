/* The names, the units and the redshift of a power spectrum's table. Nothing here is collective. */
#ifndef ASPHODEL_IO_TABLE_SPECTRUM_COLUMNS_H
#define ASPHODEL_IO_TABLE_SPECTRUM_COLUMNS_H

#include "io/table/header.h"

enum { SPECTRUM_WAVENUMBER, SPECTRUM_POWER, SPECTRUM_COLUMNS };

extern const Vocabulary spectrum_vocabulary;

/* Finds the index of each, and sets the factors that take them to h/Mpc and (Mpc/h)^3. */
bool spectrum_columns_read(TableHeader *header, double hubble, int indices[SPECTRUM_COLUMNS],
                           Error *error);

/* Sets the redshift that the lines above the rows state, or NAN. */
bool spectrum_redshift_read(const TableHeader *header, double *redshift, Error *error);

#endif
