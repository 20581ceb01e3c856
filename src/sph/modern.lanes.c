/* The modern scheme: gradients that are exact for linear fields, and dissipation that acts only on
 * what is left of a velocity difference beyond the linear flow. docs/modern.md has the formulas. */
#include "sph/modern_record.h"
#include "sph/support.h"

static void describe(const void *context, size_t index, Leaf *leaf, float *records)
{
    describe_modern(context, index, leaf, records);
}

static void mirror(const void *context, const Mirror *image, float *record)
{
    (void)context;
    mirror_modern(image, record);
}

INLINE Lanes ratio_or_zero(Lanes numerator, Lanes denominator)
{
    return lanes_or_zero(lanes_less(lanes_all(0), denominator), numerator / denominator);
}

/* The sums of a weighted least-squares fit of the velocity, without the kernel's scale. */
typedef struct {
    Symmetric moments;
    Vector velocity[3];
    Lanes spread, recession; /* weighted by mass, as the density is */
} Fit;

INLINE Fit fit_velocity(const Kernel kernel, const Targets *targets, const Solution *solution)
{
    const Group *group = targets->group;
    const KeptPair *kept = group->scratch;
    const Vector velocity = gather_velocity(targets->records, group->own_offset);
    Fit fit = {.spread = {0}};
    for (int round = 0; round < group->rounds; round++) {
        const KeptPair *pair = &kept[round];
        Lanes flow[4];
        lanes_gather4(targets->records + RECORD_VELOCITY, candidates_of(group, round), flow);
        Vector relative = vector_difference(velocity, (Vector){flow[0], flow[1], flow[2]});
        Lanes density = flow[RECORD_DENSITY - RECORD_VELOCITY];
        Lanes fall =
            pair->mass * kernel_shape(&kernel, pair->distance * solution->inverse_support).fall;
        Lanes weight = ratio_or_zero(fall, pair->distance * density);
        Vector lever = vector_scaled(pair->separation, weight);
        fit.moments = symmetric_add_outer(fit.moments, lever, pair->separation);
        fit.velocity[0] = vector_add_scaled(fit.velocity[0], relative.x, lever);
        fit.velocity[1] = vector_add_scaled(fit.velocity[1], relative.y, lever);
        fit.velocity[2] = vector_add_scaled(fit.velocity[2], relative.z, lever);
        fit.spread += fall * pair->distance;
        fit.recession += density * vector_dot(relative, lever);
    }
    return fit;
}

/* The moments are near the identity. Where the neighbors are few or lie in a plane, the diagonal is
 * raised, gradually, which keeps every element of the inverse below 100. */
INLINE Symmetric invert_moments(Symmetric moments, int dimension)
{
    const float least_size = 0.25F, sound_determinant = 0.1F, most_lift = 0.3F;
    Lanes size = lanes_max(symmetric_trace(moments) / (float)dimension, lanes_all(least_size));
    Symmetric shape = symmetric_scaled(moments, 1 / size);
    if (dimension < 3)
        shape.zz = lanes_all(1);
    if (dimension < 2)
        shape.yy = lanes_all(1);
    Lanes lift =
        most_lift * lanes_positive_part(1 - symmetric_determinant(shape) / sound_determinant);
    return symmetric_scaled(symmetric_inverse(symmetric_shifted(shape, lift)), 1 / size);
}

/* Cullen & Dehnen (2010): rises at once where the compression steepens, unless the flow mostly
 * turns, and fades over a few sound crossings. */
INLINE void update_switch(const Hydro *hydro, const Targets *targets, const Solution *solution,
                          Lanes expansion, Vector curl)
{
    const float fading = 0.2F;
    const Group *group = targets->group;
    Particles *particles = &hydro->state->particles;
    float times[LANES] = {0};
    unsigned solved = 0;
    for (int l = 0; l < group->count; l++) {
        times[l] = (float)time_since_update(hydro->state, group->target[l]);
        solved |= (unsigned)(hydro->outcomes.items[group->place + l] != SUPPORT_OUTGROWN) << l;
    }
    Lanes elapsed = lanes_load(times);
    Lanes old_expansion = load_field(particles->expansion, group);
    /* At the start of a run, an earlier pass has seen neighbors without a density. */
    Lanes old_switch = lanes_or_zero(lanes_less(lanes_all(0), elapsed),
                                     load_field(particles->shock_switch, group));
    Lanes sound_speed = gather_flow(targets->records, group->own_offset).sound_speed;

    Lanes support = 1 / solution->inverse_support;
    Lanes closing = support * lanes_positive_part(-expansion),
          turning = support * vector_length(curl);
    Lanes steepening =
        support * ratio_or_zero(support * lanes_positive_part(old_expansion - expansion), elapsed);
    Lanes drive = (steepening + closing * closing) *
                  ratio_or_zero(closing * closing, closing * closing + turning * turning);
    Lanes wanted = ratio_or_zero(drive, drive + sound_speed * sound_speed);
    Lanes rate = fading * sound_speed * solution->inverse_support;
    Lanes shock = wanted + lanes_positive_part(old_switch - wanted) / (1 + rate * elapsed);

    /* The others come back in another sweep. */
    Mask done = mask_from_bits(solved);
    store_field(particles->shock_switch, group, lanes_select(done, shock, old_switch));
    store_field(particles->expansion, group, lanes_select(done, expansion, old_expansion));
}

static void find_density(const void *context, const Group *group)
{
    const Hydro *hydro = context;
    const Kernel *kernel = &hydro->gradient_kernel;
    const Targets targets = targets_of(hydro->neighborhood, group);
    const Solution solution = solve_support(hydro, &targets);
    const Fit fit = WITH_KERNEL(*kernel, fit_velocity, &targets, &solution);

    Lanes scale = kernel_value_scale(kernel, solution.inverse_support) * solution.inverse_support;
    Symmetric inverse = invert_moments(symmetric_scaled(fit.moments, scale), kernel->dimension);
    Vector x = symmetric_times(inverse, vector_scaled(fit.velocity[0], scale)),
           y = symmetric_times(inverse, vector_scaled(fit.velocity[1], scale)),
           z = symmetric_times(inverse, vector_scaled(fit.velocity[2], scale));
    Matrices matrices = {symmetric_shifted(inverse, lanes_all(-1)),
                         {x.x, y.y, z.z, (x.y + y.x) / 2, (x.z + z.x) / 2, (y.z + z.y) / 2}};
    store_matrices(&hydro->state->particles, group, &matrices);

    /* The rate at which the summed density changes, so that it is predicted well. */
    Lanes expansion = (float)kernel->dimension * ratio_or_zero(fit.recession, fit.spread);
    update_switch(hydro, &targets, &solution, expansion, (Vector){z.y - y.z, x.z - z.x, y.x - x.y});
}

/* The part of the recession that a smooth flow explains: van Leer's mean of what the two strain
 * rates predict (Frontiere, Raskin & Owen 2017). It is not trusted in a shock. */
INLINE Lanes smooth_recession(const Slopes *ours, const Slopes *theirs, Vector direction,
                              Lanes distance, Lanes shock)
{
    Symmetric probe = symmetric_probe(direction);
    Lanes a = symmetric_along(ours->matrices.strain, probe) * distance,
          b = symmetric_along(theirs->matrices.strain, probe) * distance;
    Lanes mean = lanes_or_zero(lanes_less(lanes_all(0), a * b), 2 * (a * b) / (a + b));
    return mean * lanes_positive_part(1 - 2 * shock);
}

/* The moments' inverse times `direction`, times `factor`. */
INLINE Vector corrected(const Slopes *slopes, Vector direction, Lanes factor)
{
    Vector change = symmetric_times(slopes->matrices.correction, direction);
    return vector_scaled(vector_sum(direction, change), factor);
}

INLINE void add_forces_with(const Kernel kernel, const Hydro *hydro, const Group *group)
{
    /* The share of the conduction that acts outside shocks. */
    const float least_conduction = 0.2F;
    const Targets targets = targets_of(hydro->neighborhood, group);
    const Flow own = gather_flow(targets.records, group->own_offset);
    const Slopes ours = gather_slopes(targets.records, group->own_offset);
    const float alpha = (float)hydro->params->hydro.alpha, beta = (float)hydro->params->hydro.beta;
    const float damping = (float)hydro->params->hydro.damping;
    const float conduction = (float)hydro->params->hydro.conduction;
    Forces forces = {.heating = {0}};
    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(&targets, round);
        const Flow other = gather_flow(targets.records, candidates_of(group, round));
        const Slopes theirs = gather_slopes(targets.records, candidates_of(group, round));
        Vector direction = vector_scaled(pair.separation, inverse_distance(pair.distance));
        Vector relative = vector_difference(own.velocity, other.velocity);
        Lanes recession = vector_dot(relative, direction);
        Lanes approach = lanes_positive_part(-recession);
        note_signal(&forces, are_neighbors(&targets, &pair), &own, &other, approach);

        Lanes own_fall = kernel_fall(&kernel, pair.distance, targets.place.inverse_support);
        Lanes other_fall = kernel_fall(&kernel, pair.distance, pair.inverse_support);
        Vector own_push =
            corrected(&ours, direction, ours.pressure_term * (other.own[VOLUME] * own_fall));
        Vector other_push =
            corrected(&theirs, direction, theirs.pressure_term * (own.own[VOLUME] * other_fall));

        Lanes shock = (own.own[SHOCK] + other.own[SHOCK]) / 2;
        Lanes sound_speed = (own.sound_speed + other.sound_speed) / 2;
        Lanes jump = recession - smooth_recession(&ours, &theirs, direction, pair.distance, shock);
        Lanes impact = lanes_min(lanes_positive_part(-jump), approach);
        Lanes coupling = (own_fall + other_fall) / (own.density + other.density);
        Lanes viscous_push = coupling * ((alpha * shock * sound_speed + beta * impact) * impact -
                                         damping * sound_speed * jump);
        /* Wadsley et al. (2008): driven by velocities, so gas at rest conducts nothing. */
        Lanes mixing = conduction * (least_conduction + (1 - least_conduction) * shock) *
                       lanes_min(lanes_abs(jump), sound_speed + approach);

        Vector push = vector_add_scaled(vector_sum(own_push, other_push), viscous_push, direction);
        forces.acceleration = vector_add_scaled(forces.acceleration, pair.mass, push);
        forces.heating -=
            pair.mass * (vector_dot(relative, own_push) + 0.5F * viscous_push * recession +
                         mixing * coupling * (ours.energy - theirs.energy));
    }
    finish_forces(hydro, group, &forces);
}

static void add_forces(const void *context, const Group *group)
{
    const Hydro *hydro = context;
    WITH_KERNEL(hydro->gradient_kernel, add_forces_with, hydro, group);
}

const Scheme LANES_NAME(modern_scheme) = {.field_groups = FIELDS_GAS | FIELDS_MODERN,
                                          .record_floats = MODERN_FLOATS,
                                          .describe = describe,
                                          .mirror = mirror,
                                          .density = find_density,
                                          .forces = add_forces};
