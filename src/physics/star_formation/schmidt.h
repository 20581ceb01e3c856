/* The constants and the kernel of star formation by the law of Schmidt (1959). */
#ifndef ASPHODEL_PHYSICS_STAR_FORMATION_SCHMIDT_H
#define ASPHODEL_PHYSICS_STAR_FORMATION_SCHMIDT_H

#include "engine/pass.h"

enum { FLAG_BECOMES_STAR = 1 << 0 };

/* In internal units. */
typedef struct {
    double least_density, most_energy;
    double rate_factor;         /* the efficiency over the free-fall time, at unit density */
    double supernovae_per_mass; /* 0 without feedback */
    double time_unit;
    uint64_t seed;
    int criterion;
    Field density, energy, radiated;
    Field field_per_density; /* the magnetic one, if there is one */
    Field formation_time;
    Field pending; /* the supernovae that a star has yet to set off */
    Field is_new;  /* a byte: the star has formed since the start */
} Schmidt;

/* After the kick. Flags the gas that becomes a star, and gives it the fields of one. */
DECLARE_KERNEL(ParticleKernel, choose_stars);

#endif
