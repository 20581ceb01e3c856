/* The modern scheme: gradients that are exact for linear fields, and dissipation that acts only on
 * what is left of a velocity difference beyond the linear flow. docs/modern.md has the formulas. */
#include "physics/mhd/terms.h"
#include "physics/modern/shear.h"
#include "physics/sph/support.h"

INLINE Lanes median(Lanes a, Lanes b, Lanes c)
{
    return lanes_max(lanes_min(a, b), lanes_min(lanes_max(a, b), c));
}

/* P / rho^2 where the pressure follows the density, as in a star, and P / (rho rho') where it does
 * not, as at a contact. The first keeps the force the gradient of an energy, and the second takes
 * away the contact's surface tension. */
INLINE Lanes pair_pressure(const Flow *own, const Flow *other)
{
    return median(own->own[FLOW_WORK] * own->own[VOLUME], own->own[FLOW_WORK] * other->own[VOLUME],
                  other->own[FLOW_WORK] * own->own[VOLUME]);
}

/* The sums of a weighted least-squares fit of the velocity, without the kernel's scale. */
typedef struct {
    Symmetric moments;
    Vector velocity[3];
    Vector offset;           /* of the particle from the middle of its neighbors */
    Lanes motion, heat;      /* of v_ij^2 and of c_j^2 */
    Lanes spread, recession; /* weighted by mass, as the density is */
} Fit;

/* The weights are those of the pressure force, which then exerts no torque (Bonet & Lok 1999). */
INLINE Fit fit_velocity(const Kernel kernel, const Targets *targets, const Solution *solution)
{
    const Group *group = targets->group;
    const KeptPair *kept = group->scratch;
    const Flow own = gather_flow(targets->records, group->own_offset);
    const Lanes volume_per_work = ratio_or_zero(own.own[VOLUME], own.own[FLOW_WORK]);
    Fit fit = {.spread = {0}};
    for (int round = 0; round < group->rounds; round++) {
        const KeptPair *pair = &kept[round];
        const Flow other = gather_flow(targets->records, candidates_of(group, round));
        Vector relative = vector_difference(own.velocity, other.velocity);
        Lanes slope =
            pair->mass * kernel_shape(&kernel, pair->distance * solution->inverse_support).slope;
        Lanes per_length = slope * inverse_distance(pair->distance);
        Lanes weight = per_length * median(own.own[VOLUME], other.own[VOLUME],
                                           other.own[FLOW_WORK] * volume_per_work);
        Vector lever = vector_scaled(weight, pair->separation);
        fit.moments = symmetric_add_outer(fit.moments, lever, pair->separation);
        fit.velocity[0] = vector_add_scaled(fit.velocity[0], relative.x, lever);
        fit.velocity[1] = vector_add_scaled(fit.velocity[1], relative.y, lever);
        fit.velocity[2] = vector_add_scaled(fit.velocity[2], relative.z, lever);
        fit.offset = vector_sum(fit.offset, lever);
        fit.motion += weight * vector_dot(relative, relative);
        fit.heat += weight * (other.sound_speed * other.sound_speed);
        fit.spread += slope * pair->distance;
        fit.recession += per_length * vector_dot(relative, pair->separation);
    }
    return fit;
}

/* Where the neighbors lie to one side, as at a surface or in a steep atmosphere, forces across the
 * line between two particles would stir the gas. There the matrix fades to a number, which is the
 * correction of Springel & Hernquist (2002). `offset` is in units of 1 / H. */
INLINE Symmetric gradient_correction(Symmetric inverse, Lanes mean, Lanes offset)
{
    const float fading = 0.5F;
    Lanes central = lanes_min(fading * offset * offset, lanes_all(1));
    return symmetric_shifted(symmetric_scaled(inverse, 1 - central), central / mean - 1);
}

/* However steep a smooth flow is, a line fits it. In a shock, what the line misses is as fast as
 * sound. But a flow that mostly turns, as a cold disk does, is no shock however badly it fits.
 * `gradient` has the rows of grad v. */
INLINE Lanes trust_in_fit(const Fit *fit, const Vector gradient[3], Lanes curl)
{
    const float tolerated_share = 0.01F;
    Lanes missed = fit->motion;
    for (int axis = 0; axis < 3; axis++)
        missed -= vector_dot(gradient[axis], fit->velocity[axis]);
    Lanes tolerated = fit->heat + tolerated_share * fit->motion;
    Lanes doubt = ratio_or_zero(lanes_min(lanes_positive_part(missed), tolerated), tolerated);
    Lanes divergence = gradient[0].x + gradient[1].y + gradient[2].z, spin = curl / 2;
    return 1 - doubt * (1 - ratio_or_zero(spin * spin, spin * spin + divergence * divergence));
}

/* Balsara (1995), for compression alone: 1 in a shock, and 0 in shear and in gas near rest. */
INLINE Lanes shock_switch(Lanes expansion, Lanes curl, Lanes crossing_rate)
{
    const float rest = 0.01F;
    Lanes compression = lanes_positive_part(-expansion);
    return ratio_or_zero(compression, compression + curl + rest * crossing_rate);
}

void LANES_NAME(modern_density)(const State *state, const void *constants, const Group *group)
{
    const Modern *modern = constants;
    const Hydro *hydro = &modern->hydro;
    const Kernel *kernel = &hydro->gradient_kernel;
    const Targets targets = targets_of(state, group);
    const Solution solution = solve_support(state, hydro, &targets);
    const Fit fit = WITH_KERNEL(*kernel, fit_velocity, &targets, &solution);

    Lanes value_scale = kernel_value_scale(kernel, solution.inverse_support);
    Lanes scale = value_scale * solution.inverse_support;
    Symmetric moments = symmetric_scaled(fit.moments, scale);
    Symmetric inverse = invert_moments(moments, kernel->dimension);
    Vector rows[3];
    for (int axis = 0; axis < 3; axis++)
        rows[axis] = symmetric_times(inverse, vector_scaled(scale, fit.velocity[axis]));
    const Vector x = rows[0], y = rows[1], z = rows[2];
    Symmetric strain = {x.x, y.y, z.z, (x.y + y.x) / 2, (x.z + z.x) / 2, (y.z + z.y) / 2};
    Lanes curl = vector_length((Vector){z.y - y.z, x.z - z.x, y.x - x.y});
    Matrices matrices = {gradient_correction(inverse, mean_moment(moments, kernel->dimension),
                                             vector_length(vector_scaled(value_scale, fit.offset))),
                         symmetric_scaled(strain, trust_in_fit(&fit, rows, curl))};
    /* The matrix would make up for the neighbors that a sink has taken by pushing the others away
     * harder, which holds back the gas that falls in. */
    if (hydro->exposure.column)
        matrices.correction =
            symmetric_scaled(matrices.correction, 1 - load_field(state, hydro->exposure, group));
    store_matrices(state, modern, group, &matrices);

    /* The rate at which the summed density changes, so that it is predicted well. */
    Lanes expansion = (float)kernel->dimension * ratio_or_zero(fit.recession, fit.spread);
    store_column(state->particles.expansion, group, expansion);
    Lanes sound_speed = gather_flow(targets.records, group->own_offset).sound_speed;
    store_field(state, modern->shock_switch, group,
                shock_switch(expansion + 3 * (float)state->frame.rate, curl,
                             sound_speed * solution.inverse_support));
}

INLINE Lanes smooth_recession(const Slopes *slopes, Vector direction, Lanes distance)
{
    return symmetric_along(slopes->matrices.strain, symmetric_probe(direction)) * distance;
}

/* The part of the recession that no smooth flow explains. That flow is van Leer's mean of what the
 * two strain rates predict (Frontiere, Raskin & Owen 2017), to within their rounding. */
INLINE Lanes velocity_jump(const Slopes *ours, const Slopes *theirs, Vector direction,
                           Lanes distance, Lanes recession)
{
    const float rounding = 0x1p-7F;
    Lanes a = smooth_recession(ours, direction, distance),
          b = smooth_recession(theirs, direction, distance);
    Lanes smooth = lanes_or_zero(lanes_less(lanes_all(0), a * b), 2 * (a * b) / (a + b));
    return recession - median((1 - rounding) * smooth, (1 + rounding) * smooth, recession);
}

/* The moments' inverse times `direction`, times `factor`. */
INLINE Vector corrected(const Slopes *slopes, Vector direction, Lanes factor)
{
    Vector change = symmetric_times(slopes->matrices.correction, direction);
    return vector_scaled(factor, vector_sum(direction, change));
}

/* Wadsley et al. (2008): driven by velocities, so gas at rest conducts nothing. A jump far below
 * the sound speed is noise, and counts for a fifth. */
INLINE Lanes mixing_speed(Lanes jump, Lanes sound_speed, Lanes approach)
{
    const float least_share = 0.2F;
    Lanes share = lanes_min(least_share + ratio_or_zero(2 * jump, sound_speed), lanes_all(1));
    return share * lanes_min(jump, sound_speed + approach);
}

INLINE void add_forces_with(const Kernel kernel, const State *state, const Modern *modern,
                            const Group *group, bool has_field)
{
    const Hydro *hydro = &modern->hydro;
    const Targets targets = targets_of(state, group);
    const Flow own = gather_flow(targets.records, group->own_offset);
    const Slopes ours = gather_slopes(targets.records, group->own_offset);
    const float alpha = hydro->alpha, beta = hydro->beta;
    const float damping = modern->damping;
    const float conduction = modern->conduction;
    const Lanes hubble_rate = lanes_all((float)state->frame.rate);
    const bool shears = hydro->shear_viscosity.column, expands = state->frame.rate != 0;
    const Signal signal = gas_signal(hydro, has_field);
    Forces forces = {.heating = {0}};
    ShearWork work = {{0}, {0}};
    MagneticSums magnetic = magnetic_sums(has_field, targets.records + MODERN_FLOATS, group);
    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(&targets, round);
        const Flow other = gather_flow(targets.records, candidates_of(group, round));
        const Slopes theirs = gather_slopes(targets.records, candidates_of(group, round));
        Lanes per_distance = inverse_distance(pair.distance);
        Vector direction = vector_scaled(per_distance, pair.separation);
        Vector relative = vector_difference(own.velocity, other.velocity);
        Lanes recession = vector_dot(relative, direction);
        Lanes approach = true_approach(hubble_rate, recession, pair.distance);
        note_signal(&forces, &signal, &targets, &pair, &own, &other, recession);

        Lanes own_slope = kernel_slope(&kernel, pair.distance, targets.place.inverse_support);
        Lanes other_slope = kernel_slope(&kernel, pair.distance, pair.inverse_support);
        Vector own_push = corrected(&ours, direction, pair_pressure(&own, &other) * own_slope);
        Vector other_push =
            corrected(&theirs, direction, pair_pressure(&other, &own) * other_slope);

        Lanes shock = (ours.shock + theirs.shock) / 2;
        Lanes sound_speed = (own.sound_speed + other.sound_speed) / 2;
        Lanes jump = velocity_jump(&ours, &theirs, direction, pair.distance, recession);
        Lanes impact = lanes_min(lanes_positive_part(-jump), approach);
        Lanes coupling = (own_slope + other_slope) / (own.density + other.density);
        Lanes braking = (alpha * shock * sound_speed + beta * impact) * impact,
              contact = sound_speed;
        if (expands) {
            braking *= share_of_true_approach(approach, recession);
            /* Where the expansion outruns sound, there is no noise to damp, and gas is so cold that
             * any heat would show. */
            contact = lanes_positive_part(sound_speed - hubble_rate * pair.distance);
        }
        Lanes viscous_push = coupling * (braking - damping * contact * jump);
        if (shears) {
            Lanes unit_push = coupling * shear_push(kernel.dimension, recession, per_distance);
            Lanes smooth = pair.mass * smooth_recession(&ours, direction, pair.distance);
            work.per_viscosity -= unit_push * smooth;
            work.artificial -= viscous_push * smooth;
            viscous_push += pair_viscosity(&own, &other) * unit_push;
        }
        Lanes mixing = conduction * mixing_speed(lanes_abs(jump), sound_speed, approach);

        Vector push = vector_add_scaled(vector_sum(own_push, other_push), viscous_push, direction);
        forces.acceleration = vector_add_scaled(forces.acceleration, pair.mass, push);
        forces.heating -= pair.mass * (vector_dot(relative, own_push) * magnetic.own.gas_share +
                                       0.5F * viscous_push * recession +
                                       mixing * coupling * (ours.energy - theirs.energy));
        if (has_field)
            add_magnetic_pair(&magnetic, candidates_of(group, round),
                              &(MagneticPair){pair.mass, direction, relative, recession, impact,
                                              (own.density + other.density) / 2, own_push,
                                              other_push});
    }
    if (has_field)
        finish_magnetic(state, hydro, &modern->magnetic, group, &own, &magnetic, &forces);
    finish_forces(state, hydro, group, &forces);
    if (shears)
        note_shear_work(state, hydro, group, ours.matrices.strain, &work);
}

void LANES_NAME(modern_forces)(const State *state, const void *constants, const Group *group)
{
    const Modern *modern = constants;
    WITH_KERNEL(modern->hydro.gradient_kernel, add_forces_with, state, modern, group, false);
}

void LANES_NAME(modern_magnetic_forces)(const State *state, const void *constants,
                                        const Group *group)
{
    const Modern *modern = constants;
    WITH_KERNEL(modern->hydro.gradient_kernel, add_forces_with, state, modern, group, true);
}
