/* Random numbers without state: each is a pure function of a seed, an ID and a counter, so they do
 * not depend on who draws them or in which order. */
#ifndef ASPHODEL_BASE_RANDOM_H
#define ASPHODEL_BASE_RANDOM_H

#include <stdint.h>

/* Every draw advances `counter`. */
typedef struct {
    uint64_t seed, id, counter;
} Random;

uint64_t random_bits(Random *stream);
/* Never 0 or 1. */
double random_uniform(Random *stream);
/* Zero mean and unit variance. */
double random_normal(Random *stream);
/* An isotropic vector of the given length. */
void random_direction(Random *stream, double length, double vector[3]);

#endif
