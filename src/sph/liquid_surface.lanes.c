/* Surface tension as a force sigma kappa grad c on the particles under a free surface (Brackbill,
 * Kothe & Zemach 1992). As in Morris (2000), the curvature is the divergence of the unit normals:
 * the Laplacian of c is ruled by how c falls across the surface, not by how the surface bends. */
#include "sph/kernel_shape.h"
#include "sph/liquid_record.h"

/* The longest step, in units of sqrt(rho h^3 / (2 pi sigma)) with h = H / 2. */
static const float capillary_step = 0.25F;

/* Keeps the fit defined where all neighbors lie along the normal. */
static const float least_spread = 0.01F;

/* A weighted least-squares fit of how the normal turns along the surface; exact on a sphere. */
INLINE Lanes curvature_of(const Kernel *kernel, const Targets *targets, Vector normal)
{
    Lanes turning = {0}, spread = {0};
    for (int round = 0; round < targets->group->rounds; round++) {
        const Pair pair = pair_of(targets, round);
        Quartet other =
            gather_quartet(targets->records + RECORD_NORMAL, candidates_of(targets->group, round));
        Lanes weight = pair.mass * other.scalar *
                       kernel_shape(kernel, pair.distance * targets->place.inverse_support).value;
        Lanes across = vector_dot(pair.separation, normal);
        turning += weight * vector_dot(vector_difference(normal, other.vector), pair.separation);
        spread += weight * ((1 + least_spread) * pair.distance * pair.distance - across * across);
    }
    return lanes_or_zero(lanes_less(lanes_all(0), spread),
                         (float)(kernel->dimension - 1) * turning / spread);
}

void LANES_NAME(liquid_add_surface_tension)(const Hydro *hydro, const Group *group)
{
    Particles *particles = &hydro->state->particles;
    const Targets targets = targets_of(hydro->neighborhood, group);
    const Lanes density = gather_flow(targets.records, group->own_offset).density;
    const float tension = hydro->liquid.surface_tension;
    Lanes h = 0.5F / targets.place.inverse_support;
    limit_steps(particles, group,
                capillary_step * h * lanes_sqrt(density * h / ((float)(2 * M_PI) * tension)),
                CRITERION_CAPILLARY);

    const Quartet own = gather_quartet(targets.records + RECORD_NORMAL, group->own_offset);
    if (!mask_bits(lanes_less(lanes_all(0), own.scalar)))
        return;
    /* The particles see c fall only from 1 to 1/2, so each has to pull twice as hard. */
    Lanes pull =
        -2 * tension * curvature_of(&hydro->kernel, &targets, own.vector) * own.scalar / density;
    add_to_field(particles->next_acceleration[0], group, pull * own.vector.x);
    add_to_field(particles->next_acceleration[1], group, pull * own.vector.y);
    add_to_field(particles->next_acceleration[2], group, pull * own.vector.z);
}
