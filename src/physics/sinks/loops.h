/* The direct sums over sinks, in double precision and in the user's units. They go through blocks
 * of a fixed width with a partial sum for each place, so any instruction set gives the same bits.
 */
#ifndef ASPHODEL_PHYSICS_SINKS_LOOPS_H
#define ASPHODEL_PHYSICS_SINKS_LOOPS_H

#include "physics/gravity/ewald.h"

enum { SINK_BLOCK = 8 };
typedef double SinkRow[SINK_BLOCK];

static inline size_t blocks_for(size_t count)
{
    return (count + SINK_BLOCK - 1) / SINK_BLOCK;
}

/* All zero in open space. */
typedef struct {
    double period[3], per_period[3];
    Ewald ewald;         /* {0} unless all images attract, and not only the nearest */
    double ewald_length; /* the unit of length that the table is in */
} Periods;

/* A place that holds no sink has no mass. */
typedef struct {
    SinkRow pull; /* G M */
    SinkRow position[3];
} SinkPlaces;

/* The particles whose steps are under way began them at ticks that differ in their lowest bit that
 * is set. So that bit's number tells which moment is meant; the last stands for tick 0. */
enum { MOMENTS = 53 };

typedef struct {
    SinkPlaces at[MOMENTS];
} PastBlock;

typedef struct {
    SinkPlaces places;
    SinkRow velocity[3];
    SinkRow core;  /* within it, a sink pulls as a uniform sphere does */
    SinkRow reach; /* within it, it may accrete */
} PresentBlock;

/* What some particles do to each sink. The last is their potential there, per G. */
enum { REACTION_FORCE = 0, REACTION_IMPULSE = 3, REACTION_WELL = 6, REACTIONS };

typedef struct {
    SinkRow of[REACTIONS];
} ReactionBlock;

typedef struct {
    const PresentBlock *present;
    const PastBlock *past;
    size_t count;
    Periods periods;
} SinkField;

/* A particle at the end of a step, and at its beginning. */
typedef struct {
    double mass, position[3], velocity[3];
    double earlier_mass, earlier_position[3];
    int moment; /* of the beginning */
    double elapsed, least_core;
} SinkTarget;

typedef struct {
    double acceleration[3], potential;
    double frequency_squared, crossing_squared; /* the largest; see physics/gravity/orbit_step.h */
    double clearance;                           /* the least distance from a sink's reach */
    bool is_near;                               /* it may have been within a sink's reach */
} SinkPull;

/* The sinks as sources for each other. A position is the sum of a base and a small shift. */
typedef struct {
    SinkRow pull, base[3], shift[3], velocity[3];
} OrbitBlock;

typedef struct {
    double acceleration[3], jerk[3];
    double rate_squared;    /* the largest of any pair: of its orbit, or of its approach */
    double nearest_squared; /* of the distance */
} Derivatives;

typedef struct {
    double position[3];
    float mass, softening;
} SoftMass;

/* Adds to `reactions` how the force and the potential at each sink have changed over the step, and
 * the impulse that makes up for its having felt the earlier force all along. */
typedef SinkPull PullLoop(const SinkField *field, const SinkTarget *target,
                          ReactionBlock *reactions);

typedef struct {
    PullLoop *pull;
    double (*potential)(const SinkField *field, const double position[3], double least_core);
    /* From all other sinks, or their nearest images. */
    Derivatives (*derivatives)(const OrbitBlock *blocks, size_t count, const Periods *periods,
                               size_t target);
    /* Adds the acceleration and the potential from the further images of all sinks. */
    void (*images)(const SinkField *field, const double position[3], double sums[4]);
    /* Minus the energy of all pairs under the softening of self-gravity, per G. */
    double (*binding)(const SoftMass *masses, size_t count);
} SinkLoops;

ISA_DECLARE(SinkLoops, sink_loops);

#endif
