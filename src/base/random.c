#include "base/random.h"

#include <float.h>
#include <math.h>

#include "base/portable_math.h"

uint64_t random_bits(Random *stream)
{
    uint64_t key = splitmix64(splitmix64(stream->seed, 0) ^ stream->id, 0);
    return splitmix64(key ^ stream->counter++, 0);
}

double random_uniform(Random *stream)
{
    uint64_t odd = random_bits(stream) >> (64 - DBL_MANT_DIG) | 1;
    return (double)odd * (DBL_EPSILON / 2);
}

/* Box & Muller (1958). */
double random_normal(Random *stream)
{
    double radius = sqrt(-2 * portable_log(random_uniform(stream)));
    return radius * portable_cos_turns(random_uniform(stream));
}

void random_direction(Random *stream, double length, double vector[3])
{
    double z = 2 * random_uniform(stream) - 1;
    double turns = random_uniform(stream), across = length * sqrt(1 - z * z);
    vector[0] = across * portable_cos_turns(turns);
    vector[1] = across * portable_sin_turns(turns);
    vector[2] = length * z;
}
