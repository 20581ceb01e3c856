/* What the cosmological problems share. */
#ifndef ASPHODEL_PROBLEMS_EXPANDING_H
#define ASPHODEL_PROBLEMS_EXPANDING_H

#include "physics/cosmology/growth.h"
#include "physics/cosmology/settings.h"
#include "problems/definition.h"

static inline const Cosmology *universe_of(const Params *params)
{
    return &cosmology_settings(params)->universe;
}

/* Suggests this universe, made flat, and the units Mpc/h, 1e10 Msun/h and km/s. */
bool expanding_suggest_universe(Params *params, const Cosmology *universe, Error *error);

/* Suggests self-gravity, the two redshifts, and a periodic cube whose `side` is in Mpc/h. Refuses
 * any box but a periodic cube. */
bool expanding_configure(Params *params, double side, double start_redshift, double end_redshift,
                         Error *error);

/* In the run's units. */
double megaparsec_over_h(const Params *params);

/* The peculiar velocity of what moves by one comoving unit per e-folding of `a`. */
double expanding_speed(const Params *params, double a);

/* A simple cubic lattice through the box, with the share `omega` of the critical density. */
Block expanding_block(const Params *params, int type, double omega);
/* The box, without any block. */
Layout expanding_layout(const Params *params);

#endif
