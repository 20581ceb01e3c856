/* What the turning clouds of one solar mass share. They collapse, and form sinks. */
#ifndef ASPHODEL_PROBLEMS_CLOUD_H
#define ASPHODEL_PROBLEMS_CLOUD_H

#include "problems/definition.h"

/* In cgs. */
typedef struct {
    double radius, angular_speed;
    double creation_density, accretion_radius; /* of sinks */
    double free_fall_times;                    /* until the end */
} Cloud;

/* From this many g/cm^3 on, the gas traps its radiation, and P goes as rho to this power. */
static const double OPAQUE_DENSITY = 1e-14, OPAQUE_EXPONENT = 1.4;

/* From cgs to the run's units. */
double cloud_density(const Params *params, double density);
double cloud_speed(const Params *params, double speed);

/* Suggests self-gravity, sinks, the end time and barotropic gas, but not its law. */
bool cloud_configure(Params *params, const Cloud *cloud, Error *error);

/* The velocity of rotation about the z axis, at this offset from the center. */
void cloud_rotation(const Params *params, const Cloud *cloud, const double offset[3],
                    double velocity[3]);

/* Collective. Prints the age and the number of sinks, and returns them, heaviest first, for the
 * caller to free. */
ProblemParticles cloud_report(const Report *report, const Cloud *cloud);

#endif
