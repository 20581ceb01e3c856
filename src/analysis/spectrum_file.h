/* Power spectra as CSV; docs/analysis.md describes the columns. */
#ifndef ASPHODEL_ANALYSIS_SPECTRUM_FILE_H
#define ASPHODEL_ANALYSIS_SPECTRUM_FILE_H

#include "analysis/power_spectrum.h"
#include "io/write/snapshot.h"

/* Collective. A failure leaves nothing behind. */
bool spectrum_file_write(const char *path, const Matter *matter, const PowerSpectrum *spectrum,
                         PlaceInRun place, Error *error);

/* On this rank alone. Whether a run has written the file under that name, and if so, which. */
bool spectrum_file_names_run(const char *path, const char *name, uint64_t *run);

#endif
