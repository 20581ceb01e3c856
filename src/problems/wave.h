/* What the wave problems share: one wavelength along x in the unit box, in gas of unit mean
 * density and unit sound speed. */
#ifndef ASPHODEL_PROBLEMS_WAVE_H
#define ASPHODEL_PROBLEMS_WAVE_H

#include "problems/profile.h"

static const double WAVE_AMPLITUDE = 0.01;

/* 1 + WAVE_AMPLITUDE sin(2 pi x) */
double wave_density(double x);

/* Moves a particle from a uniform lattice to make that density, and gives it the state there of a
 * solution at age 0. */
void wave_shape(const Profile *profile, double gamma, ProblemParticle *particle);

/* Of the part of a quantity that varies as amplitude * sin(2 pi (x - shift)). */
typedef struct {
    double amplitude, shift;
} Mode;

typedef struct {
    Mode density, velocity;
    double kinetic_energy; /* per unit mass */
} WaveSummary;

/* Collective. */
WaveSummary wave_summarize(const Report *report);

Profile wave_profile(GasState (*at)(const void *solution, double x), const void *solution);

/* When a sound wave of this amplitude has steepened into a shock. */
double wave_breaking_time(double gamma);

#endif
