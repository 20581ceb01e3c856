/* The particles that are analyzed, be they a run's or a file's: a copy, shared out evenly along a
 * Hilbert curve. A particle's place in that order does not depend on the ranks. */
#ifndef ASPHODEL_ANALYSIS_MATTER_H
#define ASPHODEL_ANALYSIS_MATTER_H

#include "base/exchange.h"
#include "particles/quantity.h"

typedef struct {
    double position[3]; /* within the box on a periodic axis */
    double velocity[3];
    double mass;
    uint64_t id;
    uint8_t type;
} Member;

typedef struct {
    Exchange exchange; /* on a communicator of its own */
    SetHeader header;
    double period[3]; /* INFINITY on an axis that has none */
    Member *members;
    size_t count;
    int64_t first; /* the place of members[0] */
    /* Of all ranks: */
    int64_t total, counts[PARTICLE_TYPES];
    double mass, masses[PARTICLE_TYPES];
    double low[3], high[3];     /* the box, or on an open axis the outermost particles */
    double heaviest, top_speed; /* the latter along any one axis */
} Matter;

/* A file that has a box and says nothing of its boundaries is periodic, as in a run. */
static inline bool matter_wraps(const SetHeader *header, int axis)
{
    return header->box_size[axis] > 0 && (header->periodic[axis] || !header->has_boundaries);
}

static inline bool matter_wraps_on_all_axes(const SetHeader *header)
{
    return matter_wraps(header, 0) && matter_wraps(header, 1) && matter_wraps(header, 2);
}

/* Collective. */
Matter matter_gather(MPI_Comm comm, const SetHeader *header, const ParticleView *view,
                     size_t message_bytes);
/* Collective. */
void matter_free(Matter *matter);

/* Where a member is between `low` and `high`, in 2^-32 of the way. */
static inline uint32_t matter_place(const Matter *matter, const Member *member, int axis)
{
    double side = matter->high[axis] - matter->low[axis];
    return (uint32_t)fmin((member->position[axis] - matter->low[axis]) / side * 0x1p32, UINT32_MAX);
}

#endif
