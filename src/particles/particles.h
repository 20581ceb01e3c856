/* A rank's particles during a run: one array per field, in global order and in internal units. */
#ifndef ASPHODEL_PARTICLES_PARTICLES_H
#define ASPHODEL_PARTICLES_PARTICLES_H

#include <string.h>

#include "base/memory.h"
#include "params/params.h"

/* A leaf is this many consecutive particles of the global order. Ranks own whole leaves. */
enum { LEAF_SIZE = 16 };

/* Fills the last leaf of the global order; all its other fields are zero. */
enum { TYPE_NONE = PARTICLE_TYPES };

/* Offsets into the neighbor records are 32-bit; this leaves room for as large a halo. */
enum { MOST_PARTICLES_PER_RANK = 1 << 27 };

/* Of a symmetric matrix: xx, yy, zz, xy, xz, yz. */
enum { SYMMETRIC_COMPONENTS = 6 };

/* Fields come in groups, and a run allocates only the groups that it needs. */
typedef enum {
    FIELDS_MOTION = 1 << 0,
    FIELDS_GAS = 1 << 1,
    FIELDS_NORMALIZED = 1 << 12,
    FIELDS_CLASSIC = 1 << 2,
    FIELDS_MODERN = 1 << 3,
    FIELDS_JERK = 1 << 4,
    FIELDS_LIQUID = 1 << 16,
    FIELDS_COLOR = 1 << 17,
    FIELDS_GRAVITY = 1 << 8,
    FIELDS_SOFTENING = 1 << 9,
    FIELDS_EXTERNAL = 1 << 10,
} FieldGroup;

/* Between updates a particle keeps its state at step_begin; particles/motion.h predicts the rest.
 */
typedef struct {
    size_t count;
    unsigned groups;

    uint64_t *id;
    uint8_t *type;
    float *mass;
    uint64_t *position[3]; /* fixed point; see particles/box.h */
    double *velocity[3];
    float *acceleration[3];
    int64_t *step_begin, *step_end; /* in ticks */
    float *step_limit;              /* the longest step that the criteria allow */
    uint8_t *criterion;             /* that set it */
    float *work;                    /* of the last update, in pair interactions */
    float *next_acceleration[3];    /* summed by the forces, taken by the kick */

    float *potential;      /* of self-gravity */
    float *gravity_pull;   /* the length of its last acceleration, per G */
    float *ambient_pull;   /* see physics/gravity/partner.h; per G */
    float *steepness;      /* see physics/gravity/orbit_step.h */
    float *softening_term; /* see physics/gravity/adaptive.h */
    /* What self-gravity and the external fields allowed at the last update. */
    float *self_gravity_step, *external_step;

    double *energy; /* internal, per unit mass */
    float *heating; /* du/dt */
    float *support; /* H, the radius of the kernel */
    float *density;
    float *expansion;       /* -d ln(rho)/dt */
    float *grad_h;          /* f of Springel & Hernquist (2002) */
    float *latest_neighbor; /* ticks until the last of the neighbors' steps ends */
    float *next_heating;

    float *partition;                          /* S of the density's kernel; 0 until known */
    float *gradient_factor, *gradient_beta[3]; /* 1 / S and beta of the gradient's kernel */

    float *jerk[3]; /* da/dt over the last step */

    float *balsara;

    float *shock_switch;                         /* from 0 in shear and at rest to 1 in a shock */
    int32_t *matrices[SYMMETRIC_COMPONENTS];     /* packed by physics/modern/record.h */
    int32_t *matrix_rates[SYMMETRIC_COMPONENTS]; /* likewise: how fast they change */

    float *xsph_shift[3]; /* found by the forces, made when the step has ended */
    float *surface_normal[3], *color_slope;
    float *surface_weight; /* 0 for a particle that is not at a free surface */
} Particles;

typedef enum { FIELD_U8, FIELD_I32, FIELD_U64, FIELD_I64, FIELD_FLOAT, FIELD_DOUBLE } FieldType;

/* One array of Particles. A vector field has three. */
typedef struct {
    const char *name;
    int component;
    FieldType type;
    size_t item_size;
    bool persistent; /* otherwise scratch: neither migrated nor kept in a checkpoint */
    void **data;
} Column;

enum { MOST_COLUMNS = 96 };

/* Lists the arrays in use, in the order of the field table. */
size_t particles_columns(Particles *particles, Column columns[MOST_COLUMNS]);

static inline size_t leaves_for(size_t count)
{
    return (count + LEAF_SIZE - 1) / LEAF_SIZE;
}

/* Room for `count` particles in whole leaves. Only the filling of the last leaf is set. */
void *column_allocate(const Particles *particles, const Column *column, size_t count);

/* All fields start as zero. */
void particles_allocate(Particles *particles, unsigned groups, size_t count);
void particles_free(Particles *particles);
size_t particles_bytes_each(unsigned groups);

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

/* The density that sets the pressure: the sum, over S if the kernel is normalized. */
static inline float shepard_density(const Particles *particles, size_t i, float summed)
{
    return particles->partition && particles->partition[i] > 0 ? summed / particles->partition[i]
                                                               : summed;
}

/* What may limit a step; engine/kick.c has their names. */
typedef enum {
    CRITERION_COURANT,
    CRITERION_FORCE,
    CRITERION_SPEED,
    CRITERION_GRAVITY,
    CRITERION_VISCOSITY,
    CRITERION_CAPILLARY
} Criterion;

static inline void limit_step(Particles *particles, size_t i, float step, Criterion criterion)
{
    if (step < particles->step_limit[i]) {
        particles->step_limit[i] = step;
        particles->criterion[i] = (uint8_t)criterion;
    }
}

/* Local indices of particles or of leaves, ascending. */
typedef LIST_OF(uint32_t) IndexList;

void indices_sort_unique(IndexList *indices);

#endif
