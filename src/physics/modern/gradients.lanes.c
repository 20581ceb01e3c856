/* The first pass of the modern scheme: gradients that are exact for linear fields, and how far to
 * trust them. docs/modern.md has the formulas. */
#include "physics/modern/record.h"
#include "physics/sph/links.h"
#include "physics/sph/support.h"

/* The sums of a weighted least-squares fit of the velocity, without the kernel's scale. */
typedef struct {
    Symmetric moments;
    Vector velocity[3];
    Vector offset;           /* of the particle from the middle of its neighbors */
    Lanes motion, heat;      /* of v_ij^2 and of c_j^2 */
    Lanes spread, recession; /* weighted by mass, as the density is */
} Fit;

typedef struct {
    Vector relative;
    Lanes weight;
} Sample;

/* The weights are those of the pressure force, which then exerts no torque (Bonet & Lok 1999). The
 * loops are short for the reason that physics/sph/links.h gives. */
INLINE Fit fit_velocity(const Kernel kernel, const Targets *targets, const Solution *solution)
{
    const Group *group = targets->group;
    const Flow own = gather_flow(targets->records, group->own_offset);
    const Lanes volume_per_work = ratio_or_zero(own.own[VOLUME], own.own[FLOW_WORK]);
    Fit fit = {.spread = {0}};
    for (int first = 0; first < group->rounds; first += STRETCH) {
        const int count = rounds_in_stretch(group, first);
        const KeptPair *kept = (const KeptPair *)group->scratch + first;
        Sample samples[STRETCH];
        Lanes per_length[STRETCH];
        for (int k = 0; k < count; k++) {
            Lanes slope = kept[k].mass *
                          kernel_shape(&kernel, kept[k].distance * solution->inverse_support).slope;
            per_length[k] = slope * inverse_distance(kept[k].distance);
            fit.spread = lanes_fma(slope, kept[k].distance, fit.spread);
        }
        for (int k = 0; k < count; k++) {
            const Flow other = gather_flow(targets->records, candidates_of(group, first + k));
            Vector relative = vector_difference(own.velocity, other.velocity);
            Lanes weight = per_length[k] * lanes_median(own.own[VOLUME], other.own[VOLUME],
                                                        other.own[FLOW_WORK] * volume_per_work);
            samples[k].relative = relative;
            samples[k].weight = weight;
            fit.heat = lanes_fma(weight, other.sound_speed * other.sound_speed, fit.heat);
        }
        for (int k = 0; k < count; k++) {
            Vector lever = vector_scaled(samples[k].weight, kept[k].separation);
            Vector relative = samples[k].relative;
            fit.moments = symmetric_add_outer(fit.moments, lever, kept[k].separation);
            fit.offset = vector_sum(fit.offset, lever);
            fit.recession =
                lanes_fma(per_length[k], vector_dot(relative, kept[k].separation), fit.recession);
        }
        for (int k = 0; k < count; k++) {
            Vector relative = samples[k].relative;
            Vector pull = vector_scaled(samples[k].weight, relative);
            fit.velocity[0] = vector_add_scaled(fit.velocity[0], pull.x, kept[k].separation);
            fit.velocity[1] = vector_add_scaled(fit.velocity[1], pull.y, kept[k].separation);
            fit.velocity[2] = vector_add_scaled(fit.velocity[2], pull.z, kept[k].separation);
            fit.motion += vector_dot(pull, relative);
        }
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
    for (int k = 0; k < SYMMETRIC; k++) {
        prefetch_column(float_column(state, modern->matrices, k), group);
        prefetch_column(float_column(state, modern->matrix_rates, k), group);
    }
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
    store_matrices(state, modern, group, &matrices, solution.repeats);

    /* The rate at which the summed density changes, so that it is predicted well. */
    Lanes expansion = (float)kernel->dimension * ratio_or_zero(fit.recession, fit.spread);
    store_column(state->particles.expansion, group, without_negative_zero(expansion));
    Lanes sound_speed = gather_flow(targets.records, group->own_offset).sound_speed;
    store_field(state, modern->shock_switch, group,
                shock_switch(expansion + 3 * (float)state->frame.rate, curl,
                             sound_speed * solution.inverse_support));
}
