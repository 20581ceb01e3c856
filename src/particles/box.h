/* Where the particles are, and in which units: the link between a user's numbers and the engine's.
 *
 * A position is a 64-bit integer per axis that wraps around at `range`. On a periodic axis the
 * range is the box. On an open axis it is several times the particles' extent, the integer is read
 * as signed, and the range doubles before any separation could wrap. The upper 32 bits count
 * "cells", which searches work in. */
#ifndef ASPHODEL_PARTICLES_BOX_H
#define ASPHODEL_PARTICLES_BOX_H

#include <math.h>

#include "particles/particles.h"

/* An open axis starts with a range of this many extents. */
enum { RANGE_IN_EXTENTS = 8 };

/* The internal units in terms of the user's. They bring any setup within reach of single
 * precision, and are powers of two, so that converting rounds nothing. */
typedef struct {
    double length, mass, velocity;
} Scales;

/* Plain numbers, the same on every rank. Each member has a row in job/checkpoint.c. */
typedef struct {
    int dimension;
    bool periodic[3];
    Scales scales;
    double range[3]; /* in internal units; 0 on an unused axis */
    /* In the user's units. Position 0 is at origin + drift (t - start), and velocities leave the
     * drift out. It is zero unless the whole setup is in fast motion. */
    double origin[3], drift[3], start;
} Box;

/* The internal unit of length^a mass^b time^c, in the user's units. */
double scales_unit(const Scales *scales, int length, int mass, int time);

uint64_t box_encode(const Box *box, int axis, double coordinate);

/* What turns positions into the user's coordinates, along one axis and at one time. */
typedef struct {
    bool is_periodic;
    uint64_t shift;
    double origin, range;
} AxisDecoder;

static inline AxisDecoder box_decoder(const Box *box, int axis, double time)
{
    double shift = box->drift[axis] * (time - box->start);
    bool wraps = box->periodic[axis];
    return (AxisDecoder){wraps, wraps && shift != 0 ? box_encode(box, axis, shift) : 0,
                         box->origin[axis] + shift, box->range[axis] * box->scales.length};
}

/* In halves, because converting all 64 bits takes a branch or keeps a loop from vectorizing. */
static inline double axis_decode(const AxisDecoder *axis, uint64_t position)
{
    position += axis->shift;
    double high =
        axis->is_periodic ? (double)(uint32_t)(position >> 32) : (int32_t)(position >> 32);
    double coordinate = (high * 0x1p32 + (uint32_t)position) * 0x1p-64 * axis->range;
    if (!axis->is_periodic)
        return axis->origin + coordinate;
    return coordinate < axis->range ? coordinate : 0;
}

/* The user's coordinate of a position at the user's `time`. */
static inline double box_decode(const Box *box, int axis, uint64_t position, double time)
{
    const AxisDecoder decoder = box_decoder(box, axis, time);
    return axis_decode(&decoder, position);
}

/* A difference of the user's coordinates, to the nearest image on a periodic axis. */
static inline double box_nearest_offset(const Box *box, int axis, double offset)
{
    return box->periodic[axis] ? remainder(offset, box->range[axis] * box->scales.length) : offset;
}

/* The same between two places. */
static inline void box_separation(const Box *box, const double from[3], const double to[3],
                                  double offset[3])
{
    for (int axis = 0; axis < 3; axis++)
        offset[axis] = box_nearest_offset(box, axis, to[axis] - from[axis]);
}

/* The length of one cell, in internal units. */
static inline float box_cell(const Box *box, int axis)
{
    return (float)(box->range[axis] * 0x1p-32);
}

/* Where in its cell a position is, from 0 to 1. */
static inline float fraction_of_cell(uint64_t position)
{
    return (float)(int32_t)((uint32_t)position >> 8) * 0x1p-24F;
}

/* How many steps of a position make one internal unit of length. */
static inline double box_resolution(const Box *box, int axis)
{
    return axis < box->dimension ? 0x1p64 / box->range[axis] : 0;
}

/* About the size of the setup, in internal units. */
double box_extent(const Box *box);
/* The largest support radius at which no pair meets twice, in internal units. */
double box_periodic_limit(const Box *box);

/* Whether a particle is so far out that the range of the open axes has to double. */
static inline bool box_is_outgrown(const Box *box, int axis, uint64_t position)
{
    const uint64_t eighth = UINT64_C(1) << 61;
    return !box->periodic[axis] && position + eighth > 2 * eighth;
}

#endif
