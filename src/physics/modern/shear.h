/* Measures how hard the viscous forces really brake the smooth flow; for *.lanes.c files. Shear
 * lines the particles up, which weakens a physical viscosity, and the artificial one adds to it. */
#ifndef ASPHODEL_PHYSICS_MODERN_SHEAR_H
#define ASPHODEL_PHYSICS_MODERN_SHEAR_H

#include "physics/modern/record.h"

/* Twice the rates of work against the target's own strain. */
typedef struct {
    Lanes per_viscosity, artificial;
} ShearWork;

/* Keeps means over some ten times the time in which the flow deforms, which is an orbit in a disk.
 */
INLINE void note_shear_work(const State *state, const Hydro *hydro, const Group *group,
                            Symmetric strain, const ShearWork *work)
{
    const float remembered_strain = 10, largest_excess = 3;
    const Symmetric s = strain;
    Lanes trace = symmetric_trace(s);
    Lanes continuum = trace * trace + 2 * (s.xx * s.xx + s.yy * s.yy + s.zz * s.zz) +
                      4 * (s.xy * s.xy + s.xz * s.xz + s.yz * s.yz);
    Lanes weight = lanes_min(
        times_since_update(state, group) * lanes_sqrt(continuum) / remembered_strain, lanes_all(1));
    Lanes excess =
        lanes_min(ratio_or_zero(work->per_viscosity, 2 * continuum) - 1, lanes_all(largest_excess));
    Lanes old_excess = load_field(state, hydro->shear_excess, group);
    Lanes old_viscosity = load_field(state, hydro->numerical_viscosity, group);
    store_field(state, hydro->shear_excess, group, old_excess + weight * (excess - old_excess));
    store_field(state, hydro->numerical_viscosity, group,
                old_viscosity +
                    weight * (ratio_or_zero(work->artificial, 2 * continuum) - old_viscosity));
}

#endif
