/* Particles on known parabolas, each scene hard for another part of a neighbor search. */
#ifndef ASPHODEL_TESTS_SCENES_H
#define ASPHODEL_TESTS_SCENES_H

#include <math.h>

#include "base/random.h"
#include "particles/particles.h"

typedef struct {
    double x[3], v[3], a[3]; /* at time 0 */
    double support, longest_step;
} Sample;

/* Makes the particle random->id. */
typedef Sample Scene(Random *random);

/* Half are in a clump around a corner of the cube. Supports span a factor of 40, in no order. */
static inline Sample clump_in_thin_gas(Random *random)
{
    bool in_clump = random->id % 2 == 0;
    Sample body = {.longest_step = random->id % 13 == 0 ? 0.13 : 1};
    for (int axis = 0; axis < 3; axis++) {
        body.x[axis] = in_clump ? 0.04 * random_normal(random) : random_uniform(random);
        body.v[axis] = (in_clump ? 0.01 : 0.04) * random_normal(random);
        body.a[axis] = (in_clump ? 0.01 : 0.04) * random_normal(random);
    }
    body.support = 0.01 * pow(in_clump ? 8 : 40, random_uniform(random));
    return body;
}

/* Three clouds start apart, one along each axis, and meet at time 0.7. Most leaves sleep while they
 * move several times their size. */
static inline Sample crossing_clouds(Random *random)
{
    Sample body = {.longest_step = random->id % 47 == 1 ? 0.07 : 1};
    for (int axis = 0; axis < 3; axis++) {
        body.v[axis] = random->id % 3 == (uint64_t)axis ? 0.05 : 0;
        body.x[axis] = 0.5 - 0.7 * body.v[axis] + 0.006 * random_uniform(random);
    }
    body.support = 0.001 * pow(3, random_uniform(random));
    return body;
}

/* Supports of nearly half the cube, so that targets side by side meet different images of the same
 * neighbor. */
static inline Sample wide_supports(Random *random)
{
    Sample body = {.longest_step = 0.6};
    for (int axis = 0; axis < 3; axis++)
        body.x[axis] = random_uniform(random);
    body.support = 0.4 + 0.09 * random_uniform(random);
    return body;
}

#endif
