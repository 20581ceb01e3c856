/* What the problems share in which isothermal gas falls onto one sink, with G = 1 and c = 1. */
#ifndef ASPHODEL_PROBLEMS_INFALL_H
#define ASPHODEL_PROBLEMS_INFALL_H

#include "problems/stars.h"

bool infall_configure(Params *params, double accretion_radius, double end, Error *error);

/* A ball of gas, and then the sink. */
Layout infall_layout(const Params *params);

/* Collective. The mass that the sink has gained since it had `first_mass`, per time. */
double infall_mean_rate(const Report *report, double first_mass);

#endif
