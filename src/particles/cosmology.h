/* The universe that a cosmological file or run belongs to. */
#ifndef ASPHODEL_PARTICLES_COSMOLOGY_H
#define ASPHODEL_PARTICLES_COSMOLOGY_H

#include <stdbool.h>

/* Today's densities over the critical one, with the baryons among the matter; the curvature makes
 * up the rest. A file leaves 0 where it states nothing. */
typedef struct {
    double matter, lambda, baryon, radiation;
    double hubble; /* h: H0 over 100 km/s/Mpc */
} Cosmology;

/* The fraction by which the masses may miss Omega_m. GADGET-4 allows a difference of 0.01, and
 * SWIFT one of 0.001. */
#define OMEGA_TOLERANCE 0.01

typedef enum {
    CONVENTION_UNKNOWN,
    CONVENTION_GADGET, /* also of AREPO and GIZMO: velocities over sqrt(a), and units over h */
    CONVENTION_SWIFT   /* peculiar velocities, and no h */
} Convention;

/* The physical values are the stored ones times the scale factor to these powers. */
typedef struct {
    double position, velocity, energy;
} ComovingPowers;

enum { OBSTACLE_SIZE = 80 };

/* What the numbers of a file mean in a cosmological run. */
typedef struct {
    Convention code;
    bool is_over_h; /* its units of length, mass and time are the stated ones divided by h */
    double hubble_beside_units;   /* the HubbleParam of a file with GADGET's units, or 0 */
    bool units_hold_hubble;       /* they have been divided by it */
    ComovingPowers powers;        /* of a cosmological file; NaN where its datasets disagree */
    bool has_own_powers;          /* they are beyond doubt, whatever the code */
    char obstacle[OBSTACLE_SIZE]; /* what its universe has that a run cannot have */
} FileConvention;

#endif
