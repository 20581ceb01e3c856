/* The Friedmann equation and its integrals. `a` is the scale factor, and times are in 1 / H0. */
#ifndef ASPHODEL_PHYSICS_COSMOLOGY_BACKGROUND_H
#define ASPHODEL_PHYSICS_COSMOLOGY_BACKGROUND_H

#include "params/params.h"
#include "particles/cosmology.h"

/* The scale factors between which a run may lie. */
#define LEAST_SCALE_FACTOR 1e-6
#define MOST_SCALE_FACTOR 100.0

/* H0, per unit of time. */
double cosmology_hubble_constant(const Cosmology *cosmology, Units units);
/* 3 H0^2 / (8 pi G), in those units. */
double cosmology_critical_density(const Cosmology *cosmology, Units units);

double cosmology_curvature(const Cosmology *cosmology);

/* H / H0. NAN at a size that the universe never has. */
double cosmology_expansion_rate(const Cosmology *cosmology, double a);

/* Whether it expands all the way from the big bang to `a`, and to the present. */
bool cosmology_reaches(const Cosmology *cosmology, double a);

/* Since the big bang. */
double cosmology_age(const Cosmology *cosmology, double a);

/* The integral of dt / a^2 (Martel & Shapiro 1998), which is 0 at a = 1; and its inverse. */
double cosmology_supercomoving_time(const Cosmology *cosmology, double a);
double cosmology_scale_factor_at(const Cosmology *cosmology, double supercomoving_time);

#endif
