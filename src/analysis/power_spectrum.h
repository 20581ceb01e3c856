/* The power spectrum of all matter in a periodic box. */
#ifndef ASPHODEL_ANALYSIS_POWER_SPECTRUM_H
#define ASPHODEL_ANALYSIS_POWER_SPECTRUM_H

#include "analysis/matter.h"

/* The modes within half a fundamental wavenumber of one of its multiples. */
typedef struct {
    double wavenumber, power; /* their means */
    int64_t modes;            /* k and -k count as two */
} PowerBin;

typedef struct {
    int mesh[3];
    double shot_noise; /* which the power includes */
    PowerBin *bins;    /* for the caller to free */
    size_t count;
} PowerSpectrum;

/* The cells along each axis. `longest` is their number along the longest side, or 0 for twice the
 * particles of the most numerous type. */
void power_spectrum_mesh(const double box[3], const int64_t counts[PARTICLE_TYPES], int64_t longest,
                         int mesh[3]);

/* Collective. Every rank gets all bins. */
PowerSpectrum power_spectrum_measure(Matter *matter, const int mesh[3]);

#endif
