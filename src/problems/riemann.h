/* The waves of a Riemann problem, in an ideal or an isothermal gas. Each sets gas that is at rest
 * moving to the right: a shock that runs to the right, or a rarefaction that runs to the left. */
#ifndef ASPHODEL_PROBLEMS_RIEMANN_H
#define ASPHODEL_PROBLEMS_RIEMANN_H

#include "problems/profile.h"

typedef struct {
    GasState state;
    double gamma, sound_speed; /* gamma is 1 if it is isothermal */
} Medium;

/* At rest. An isothermal gas replaces the pressure of `state` by its own. */
Medium riemann_medium(const Params *params, GasState state);

/* Of the shock behind which the gas has `velocity`. */
double riemann_shock_speed(const Medium *medium, double velocity);
GasState riemann_shocked(const Medium *medium, double velocity);

/* The gas that a rarefaction has brought to `velocity`; a vacuum if none can. */
GasState riemann_rarefied(const Medium *medium, double velocity);
/* In a fan that started at x = 0, where x / t is `ray`; 0 ahead of it. */
double riemann_fan_velocity(const Medium *medium, double ray);

#endif
