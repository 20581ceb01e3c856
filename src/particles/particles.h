/* A rank's particles during a run: one array per column, in global order and in internal units. */
#ifndef ASPHODEL_PARTICLES_PARTICLES_H
#define ASPHODEL_PARTICLES_PARTICLES_H

#include <string.h>

#include "base/macros.h"

/* As in GADGET: type 0 is gas, the others are collisionless. */
enum { TYPE_GAS = 0, TYPE_DARK_MATTER = 1, TYPE_STAR = 4, PARTICLE_TYPES = 6 };

/* The type of a place in the order that holds no particle: one has been removed from it, or it
 * fills the last leaf. It has no mass, does not move, and is never active. */
enum { TYPE_NONE = PARTICLE_TYPES };

/* A leaf is this many consecutive particles of the global order. Ranks own whole leaves. */
enum { LEAF_SIZE = 16 };

/* Offsets into the neighbor records are 32-bit; this leaves room for a halo. */
enum { MOST_PARTICLES_PER_RANK = 160000000 };

/* Of all modules together. */
enum { MOST_FIELDS = 96, MOST_MODULE_COLUMNS = 128 };

/* Between updates a particle keeps its state at step_begin; particles/motion.h predicts the rest.
 */
typedef struct {
    size_t count;

    uint64_t *id;
    uint8_t *type;
    float *mass;
    uint64_t *position[3]; /* fixed point; see particles/box.h */
    double *velocity[3];
    float *acceleration[3];
    int64_t *step_begin, *step_end; /* in ticks */
    float *step_limit;              /* the longest step that the criteria allow */
    uint8_t *criterion;             /* that set it */
    uint16_t *flags;                /* what the last passes found; see engine/pass.h */
    float *work;                    /* of the last update, in pair interactions */
    float *next_acceleration[3];    /* summed by the forces, taken by the kick */

    /* NULL in a run without gas. */
    float *support;             /* H: neighbors are the gas within this distance */
    float *expansion;           /* d ln(volume) / dt */
    float *neighbor_ticks_left; /* until the last of the neighbors' steps ends */

    /* Of the last step; NULL unless the modules need them. */
    float *jerk[3];       /* da/dt */
    int64_t *ended_ticks; /* its length */

    void *of_modules[MOST_MODULE_COLUMNS]; /* the first is NULL */
} Particles;

typedef enum {
    FIELD_FLOAT,
    FIELD_DOUBLE,
    FIELD_U8,
    FIELD_U16,
    FIELD_I32,
    FIELD_U64,
    FIELD_I64
} FieldType;

/* How a field of gas changes between two updates of its particle. */
typedef enum {
    EVOLUTION_NONE,
    EVOLUTION_BY_RATE,   /* a double, which the kick integrates */
    EVOLUTION_POSITIVE,  /* likewise, but it stays above its floor, and usually at most halves */
    EVOLUTION_PER_VOLUME /* a float that falls as the particle's volume grows */
} Evolution;

/* Names a field of a module. It holds no address, so it stays true wherever the particles are kept.
 * {0} stands for a field that the run lacks, and its first column is NULL. */
typedef struct {
    int index;  /* among the fields */
    int column; /* its first in Particles.of_modules; any rates and next rates follow its last */
    int components;
    FieldType type;
    Evolution evolution;
    bool is_vector; /* so that a mirror reverses it */
} Field;

static inline bool field_has_rate(Field field)
{
    return field.evolution == EVOLUTION_BY_RATE || field.evolution == EVOLUTION_POSITIVE;
}

static inline size_t leaves_for(size_t count)
{
    return (count + LEAF_SIZE - 1) / LEAF_SIZE;
}

/* Bit k is set if the leaf's k-th particle is gas. */
static inline unsigned gas_in_leaf(const Particles *particles, size_t leaf)
{
    static const uint8_t all_gas[LEAF_SIZE] = {TYPE_GAS};
    const uint8_t *types = particles->type + leaf * LEAF_SIZE;
    if (memcmp(types, all_gas, LEAF_SIZE) == 0)
        return (1U << LEAF_SIZE) - 1;
    unsigned bits = 0;
    for (unsigned k = 0; k < LEAF_SIZE; k++)
        bits |= (unsigned)(types[k] == TYPE_GAS) << k;
    return bits;
}

/* `criterion` is one from plan_criterion. */
static inline void limit_step(const Particles *particles, size_t i, float step, int criterion)
{
    if (step < particles->step_limit[i]) {
        particles->step_limit[i] = step;
        particles->criterion[i] = (uint8_t)criterion;
    }
}

/* Local indices of particles or of leaves, ascending. */
typedef LIST_OF(uint32_t) IndexList;

#endif
