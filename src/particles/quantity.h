/* What a snapshot can say about a particle, and a way to ask any holder of particles for it. */
#ifndef ASPHODEL_PARTICLES_QUANTITY_H
#define ASPHODEL_PARTICLES_QUANTITY_H

#include "base/comm.h"
#include "particles/body.h"
#include "particles/particle_set.h"

typedef enum {
    QUANTITY_POSITION,
    QUANTITY_VELOCITY,
    QUANTITY_MASS,
    QUANTITY_INTERNAL_ENERGY,
    QUANTITY_DENSITY,
    QUANTITY_SUPPORT_RADIUS,
    QUANTITY_PRESSURE,
    QUANTITY_TEMPERATURE,
    QUANTITY_POTENTIAL,
    QUANTITY_ACCELERATION,
    QUANTITY_HEATING_RATE,
    QUANTITY_TIME_STEP,
    QUANTITY_PARTITION, /* this and the rest are the kernel's diagnostics */
    QUANTITY_UNIT_GRADIENT,
    QUANTITY_NEIGHBORS,
    QUANTITY_EXPECTED_NEIGHBORS,
    QUANTITY_REGION,
    QUANTITY_COUNT
} Quantity;

extern const QuantityRow quantity_table[QUANTITY_COUNT];

/* Bit q stands for Quantity q. */
typedef uint32_t QuantitySet;
#define QUANTITY_BIT(quantity) ((QuantitySet)1 << (quantity))

/* The values of the dataset of that name; NULL if `set` has none. */
const double *particle_set_dataset(const ParticleSet *set, const char *name);

enum { DIAGNOSTIC_QUANTITIES = (1U << QUANTITY_COUNT) - (1U << QUANTITY_PARTITION) };

/* This rank's particles, whoever holds them, in the user's units and coordinates. Those of
 * TYPE_NONE count in the spans, but their values mean nothing. */
typedef struct {
    size_t count;
    const uint64_t *id; /* these two leave out the bodies; see view_id and view_type */
    const uint8_t *type;
    Rows bodies; /* the last of the particles */
    uint8_t body_type;
    /* Where these particles stand in the global order: ascending, and adding up to `count`. */
    const Span *spans;
    size_t span_count;
    QuantitySet available;
    /* Writes `components` values for each of the local particles [first, first + count). Several
     * threads may call it at once. */
    void (*read)(const void *holder, Quantity quantity, size_t first, size_t count, double *values);
    const Extras *extras; /* or NULL */
    /* The same for extras->rows[extra]. */
    void (*read_extra)(const void *holder, size_t extra, size_t first, size_t count,
                       double *values);
    const void *holder;
} ParticleView;

static inline uint64_t view_id(const ParticleView *view, size_t i)
{
    size_t others = view->count - view->bodies.count;
    return i < others ? view->id[i] : ((const Body *)rows_at(&view->bodies, i - others))->id;
}

static inline uint8_t view_type(const ParticleView *view, size_t i)
{
    return i < view->count - view->bodies.count ? view->type[i] : view->body_type;
}

#endif
