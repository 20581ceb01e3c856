/* What the sinks and the particles of one leaf do to each other. This is compiled for the GPU too.
 */
#ifndef ASPHODEL_PHYSICS_SINKS_VISITS_H
#define ASPHODEL_PHYSICS_SINKS_VISITS_H

#include "backend/gpu/thread.h"
#include "base/exact_terms.h"
#include "physics/sinks/loops.h"
#include "physics/sinks/sink.h"

/* For sinks_attract, sinks_release and sinks_introduce. */
typedef enum { VISIT_TO_ATTRACT, VISIT_TO_RELEASE, VISIT_TO_INTRODUCE } Visit;

typedef struct {
    Visit visit;
    SinkField field;
    const Sink *sinks;
    size_t sink_count;
    double least_core[PARTICLE_TYPES], step_accuracy;
    double time_unit, acceleration_unit;
    int present_moment, criterion;
    Field exposure, last_step, contact; /* see Sinks */
} Coupling;

/* See MOMENTS. */
static inline int moment_of(int64_t tick)
{
    return tick == 0 ? MOMENTS - 1 : __builtin_ctzll((uint64_t)tick);
}

/* Sets `reactions` to those of the targets in one leaf, from the `first` on. A leaf is the same on
 * any ranks, so within it plain sums will do. */
void visit_leaf(const Coupling *coupling, const State *state, const Selection *targets,
                size_t first, PullLoop *loop, ReactionBlock *reactions);

/* There are REACTIONS sums for each slot. */
static inline double term_of_sum(const ReactionBlock *reactions, size_t sum)
{
    const size_t slot = sum / REACTIONS;
    return reactions[slot / SINK_BLOCK].of[sum % REACTIONS][slot % SINK_BLOCK];
}

/* For a GPU. */
typedef struct {
    Coupling coupling;
    Selection targets;
    const uint32_t *firsts; /* of each leaf, among the targets */
    size_t leaves;
    ReactionBlock *reactions; /* of each leaf */
    ExactSum *sums;           /* of each LEAVES_IN_SUM leaves */
} LeafVisits;

enum { LEAVES_IN_SUM = 512 };

/* A thread for each leaf, and then for each sum. */
DECLARE_DEVICE_KERNEL(ThreadKernel, visit_leaves);
DECLARE_DEVICE_KERNEL(ThreadKernel, sum_reactions);

#endif
