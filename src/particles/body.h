/* A body is a particle that a module moves by itself, in double precision. Every rank has all of
 * them, and they have no place in the order of the others. */
#ifndef ASPHODEL_PARTICLES_BODY_H
#define ASPHODEL_PARTICLES_BODY_H

#include <stdint.h>

/* The start of a module's row, in the user's units and coordinates. */
typedef struct {
    uint64_t id;
    double mass, position[3], velocity[3], acceleration[3];
    double spin[3]; /* its own angular momentum */
    double step;    /* the longest that the run should go on without it */
} Body;

#endif
