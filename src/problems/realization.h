/* One Gaussian random field of today's linear overdensity: the sum of mode exp(i k x) over all wave
 * vectors that fit the box. A mode depends on the seed and its wave vector, never on the
 * resolution.
 */
#ifndef ASPHODEL_PROBLEMS_REALIZATION_H
#define ASPHODEL_PROBLEMS_REALIZATION_H

#include "problems/linear_spectrum.h"

typedef struct {
    LinearSpectrum spectrum;
    double side; /* in Mpc/h */
    uint64_t seed;
    bool has_fixed_amplitudes;
} Realization;

typedef struct {
    double real, imaginary;
} Complex;

Realization realization_of(const Params *params);

/* The rms size of the modes whose numbers of waves along the axes have this sum of squares. */
double realization_amplitude(const Realization *field, int squared_waves);

/* A mode over that amplitude. `waves` count along x, y and z, and are not all 0. */
Complex realization_noise(const Realization *field, const int waves[3]);

/* `z` times exp(2 pi i turns). */
Complex complex_turned(Complex z, double turns);

#endif
