/* Driven turbulence: a random force on the largest scales, whose strength a controller adjusts. */
#ifndef ASPHODEL_PHYSICS_DRIVING_DRIVING_H
#define ASPHODEL_PHYSICS_DRIVING_DRIVING_H

#include "physics/driving/control.h"
#include "physics/driving/pattern.h"
#include "physics/driving/target.h"

/* The columns of statistics.csv that hold the momentum which the force has given. */
extern const char *const driven_momenta[3];

/* What the reader of one such column needs. */
typedef struct {
    const Force *force;
    int axis;
} MomentumColumn;

/* The module's `self`. */
typedef struct {
    Modes modes;
    Force force;
    Field preview;
    MomentumColumn momentum_columns[3];
    double mach_number;

    /* The rest is saved, and in the user's units. It changes at the first step after each knot. */
    Pattern pattern;
    Control control;
    Target target;
    double updated;                /* the time of that step */
    double origin[3], velocity[3]; /* of the pattern then; it moves with the gas as a whole */
    double uniform[3];             /* the acceleration that cancels its mean */
    double has_warned_of_heat, has_warned_of_speed;
} Driving;

/* The task of STAGE_FORCES. */
TaskFunction driving_accelerate;

#endif
