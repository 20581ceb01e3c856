/* Gas in orbit around a star, with any surface density, in two or three dimensions. */
#ifndef ASPHODEL_PROBLEMS_KEPLERIAN_H
#define ASPHODEL_PROBLEMS_KEPLERIAN_H

#include "problems/stars.h"

/* The columns of the scene's table. The last is d ln(surface density) / d ln(radius). */
enum { DISK_RADIUS, DISK_SURFACE, DISK_SHARE, DISK_SLOPE };

/* Suggests locally isothermal gas. An ideal gas starts with the same temperatures. */
typedef struct {
    double aspect_ratio, reference_radius, q;
} Flaring;

void keplerian_suggest_gas(Params *params, Flaring flaring);

/* Given the first two columns, sets DISK_SHARE to the share of the mass within each radius. */
void keplerian_accumulate(Table *table);

/* Gives a gas particle its place, and the velocity and the temperature of equilibrium. `fallback`
 * holds unless the gas is locally isothermal. */
void keplerian_shape(const ProblemScene *scene, const ProblemParticle *center, Flaring fallback,
                     ProblemParticle *particle);

/* From the axis through `center` along z. */
static inline double cylindrical_radius(const ProblemParticle *particle, const double center[3])
{
    double x = particle->position[0] - center[0], y = particle->position[1] - center[1];
    return sqrt(x * x + y * y);
}

#endif
