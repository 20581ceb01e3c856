#include "base/random.h"

#include <float.h>
#include <math.h>

#include "base/portable_math.h"

/* One step of SplitMix64 (Steele, Lea & Flood 2014), with Stafford's 13th set of constants. */
static uint64_t mix(uint64_t x)
{
    x += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

uint64_t random_bits(Random *stream)
{
    return mix(mix(mix(stream->seed) ^ stream->id) ^ stream->counter++);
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
