/* Today's linear power spectrum of matter, as the keys of initial_conditions describe it.
 * Wavenumbers are in h/Mpc, and powers in (Mpc/h)^3. */
#ifndef ASPHODEL_PROBLEMS_LINEAR_SPECTRUM_H
#define ASPHODEL_PROBLEMS_LINEAR_SPECTRUM_H

#include "params/params.h"
#include "problems/eisenstein_hu.h"

/* It points into the Params. */
typedef struct {
    size_t rows; /* of its table; 0 for the fit */
    const double *wavenumbers, *powers;
    TransferFit fit;
    double index, factor;
    double least, most; /* the wavenumbers between which it is known */
} LinearSpectrum;

LinearSpectrum linear_spectrum(const Params *params);

double linear_power(const LinearSpectrum *spectrum, double k);

/* The rms overdensity in spheres of radius 8 Mpc/h, from the wavenumbers that it knows. */
double linear_sigma_8(const LinearSpectrum *spectrum);

#endif
