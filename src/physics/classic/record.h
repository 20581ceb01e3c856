/* What the classic scheme adds to a record, in Flow.own. */
#ifndef ASPHODEL_PHYSICS_CLASSIC_RECORD_H
#define ASPHODEL_PHYSICS_CLASSIC_RECORD_H

#include "physics/classic/classic.h"
#include "physics/sph/record.h"

enum { PRESSURE_TERM, VISCOSITY_TERM };

/* The viscosity term is Balsara's switch. The reconstructed form also needs the rate at which each
 * length shrinks; the switch replaces the last 12 bits of that, so that a record stays one cache
 * line. */
enum { SWITCH_BITS = 0xfff };

INLINE void pack_viscosity(const State *state, const Classic *classic, size_t first,
                           RecordRow terms)
{
    const Hydro *hydro = &classic->hydro;
    for (size_t l = 0; l < LEAF_SIZE; l += LANES) {
        Lanes term = lanes_load(float_column(state, classic->balsara, 0) + first + l);
        if (hydro->viscosity == VISCOSITY_RECONSTRUCTED) {
            Lanes shrinking =
                lanes_positive_part(-lanes_load(state->particles.expansion + first + l)) /
                (float)hydro->kernel.dimension;
            term = (Lanes)(((IntLanes)shrinking & ~(uint32_t)SWITCH_BITS) |
                           lanes_truncate(term * (float)SWITCH_BITS + 0.5F));
        }
        lanes_store(terms + l, term);
    }
}

typedef struct {
    Lanes balsara, shrinking;
} ViscosityTerm;

INLINE ViscosityTerm viscosity_term(const Flow *flow, ViscosityForm form)
{
    Lanes term = flow->own[VISCOSITY_TERM];
    if (form != VISCOSITY_RECONSTRUCTED)
        return (ViscosityTerm){.balsara = term};
    return (ViscosityTerm){lanes_from_int((IntLanes)term & SWITCH_BITS) * (1.0F / SWITCH_BITS),
                           (Lanes)((IntLanes)term & ~(uint32_t)SWITCH_BITS)};
}

#endif
