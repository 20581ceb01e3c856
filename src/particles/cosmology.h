/* The universe that a cosmological file or run belongs to. */
#ifndef ASPHODEL_PARTICLES_COSMOLOGY_H
#define ASPHODEL_PARTICLES_COSMOLOGY_H

/* Today's densities over the critical one, with the baryons among the matter; the curvature makes
 * up the rest. A file leaves 0 where it states nothing. */
typedef struct {
    double matter, lambda, baryon, radiation;
    double hubble; /* h: H0 over 100 km/s/Mpc */
} Cosmology;

#endif
