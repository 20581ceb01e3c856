/* Sink particles (Bate, Bonnell & Price 1995). They are the engine's bodies: every rank has them
 * all, and does the same to them. docs/sinks.md has the method. All is in the user's units. */
#ifndef ASPHODEL_PHYSICS_SINKS_SINKS_H
#define ASPHODEL_PHYSICS_SINKS_SINKS_H

#include "engine/simulation.h"
#include "physics/gravity/external.h"
#include "physics/sinks/loops.h"
#include "physics/sinks/settings.h"
#include "physics/sinks/sink.h"

/* A sink's place in the blocks. It outlasts a merger until the next output time, because particles
 * may still be feeling what it held. */
typedef struct {
    double core;
    double well;   /* the potential of all particles there, per G, each as of its last update */
    int64_t owner; /* the index of its sink, or of the one that has swallowed that */
} SinkSlot;

/* The module's `self`. */
typedef struct {
    Rows all;     /* of Sink */
    Rows slots;   /* of SinkSlot */
    Rows past;    /* of PastBlock */
    Rows present; /* of PresentBlock, as of the last forces or measurement */

    const SinkSettings *settings;
    const External *external;
    const SinkLoops *loops;
    double constant; /* G */
    Periods periods;
    float *ewald_on_device; /* the terms of periods.ewald */
    IndexList targets_on_device;
    LIST_OF(ReactionBlock) reactions_on_device;
    Field density, exposure, last_step;
    Field contact; /* of active gas: see CONTACT_NONE */
    int criterion;
    double total_mass, own_energy; /* for statistics.csv */
} Sinks;

extern const Module sinks_module;

static inline Sink *sink_at(const Sinks *sinks, size_t index)
{
    return rows_at(&sinks->all, index);
}

static inline SinkSlot *slot_at(const Sinks *sinks, size_t index)
{
    return rows_at(&sinks->slots, index);
}

/* Gives a sink of `all` its slot. */
void sinks_give_slot(Sinks *sinks, const Box *box, size_t index);

/* Brings `present` up to date. */
void sinks_pack(Sinks *sinks);
SinkField sinks_field(const Sinks *sinks);

/* It takes no gas beyond this distance. */
static inline double sink_reach(const Sink *sink)
{
    return MAX(sink->radius, sink->birth_radius);
}

double sinks_distance(const Sink *sink, const Sink *other, const Box *box);

/* At a sink, that of the other sinks and their images, of the external fields and of the particles.
 */
double sinks_mutual_potential(const Sinks *sinks, const Box *box, size_t index);
double sinks_external_potential(const Sinks *sinks, const Box *box, size_t index);
double sinks_particle_potential(const Sinks *sinks, size_t index);

/* That of its motion, and all that it shares with others in full. */
double sinks_energy_of(const Sinks *sinks, const Box *box, size_t index);

/* Joins `other` to a sink. Their mass, center of mass, momentum and angular momentum are kept.
 * Returns the energy that the sink has gained. */
double sinks_absorb(Sinks *sinks, const Box *box, size_t index, const Body *other);

/* The heavier of the two takes the other, whose row goes. */
void sinks_merge(Sinks *sinks, Simulation *sim, size_t first, size_t second);

#endif
