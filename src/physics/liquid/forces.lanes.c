/* The liquid scheme's force pass. With the continuity equation it is the only pass of a step. */
#include "physics/sph/forces.h"
#include "physics/liquid/record.h"
#include "physics/sph/kernel_shape.h"
#include "physics/sph/viscosity.h"

/* The longest steps, in units of H^2 / nu (Morris, Fox & Zhu 1997). */
static const float viscous_step = 0.125F / 4;

/* The settings, copied to where the compiler can see that no store changes them. */
typedef struct {
    LiquidTerms liquid;
    Kernel density_kernel;
    float alpha, beta, h_per_support;
    bool fixed_support, gingold, repulsion, normalized, no_slip;
} Terms;

INLINE Terms terms_of(const State *state, const Liquid *liquid, const Group *group)
{
    const Hydro *hydro = &liquid->hydro;
    return (Terms){.liquid = liquid->terms,
                   .density_kernel = hydro->kernel,
                   .alpha = hydro->alpha,
                   .beta = hydro->beta,
                   .h_per_support = (float)(1 / hydro->kernel.kappa),
                   .fixed_support = supports_are_fixed(state),
                   .gingold = hydro->viscosity == VISCOSITY_MONAGHAN_GINGOLD,
                   .repulsion = liquid->terms.artificial_pressure > 0,
                   .normalized = hydro->normalization != NORMALIZATION_NONE,
                   .no_slip = liquid->terms.no_slip && group->has_images};
}

/* Most runs use none of the other terms, and get a pair loop without them. */
INLINE bool terms_are_usual(const Terms *terms)
{
    return terms->fixed_support && terms->gingold && !terms->liquid.has_muller_pressure &&
           !terms->repulsion && !terms->normalized && terms->liquid.xsph == 0;
}

/* One particle of a pair, with the kernel at its own support. */
typedef struct {
    Flow flow;
    Lanes inverse_support, volume; /* 1 / rho */
    Lanes shape, slope;            /* w and -dW/dr */
} Side;

INLINE void sample_kernel(const Kernel *kernel, Lanes distance, Side *side)
{
    Shape shape = kernel_shape(kernel, distance * side->inverse_support);
    side->shape = shape.value;
    side->slope =
        shape.slope * (kernel_value_scale(kernel, side->inverse_support) * side->inverse_support);
}

/* What multiplies a side's own kernel gradient. */
INLINE Lanes stress_of(const Terms *terms, const Side *side, const Side *opposite)
{
    Lanes stress = side->flow.own[PRESSURE_TERM];
    /* It may cancel the tension, no more: a net push would thin the liquid and so feed itself. */
    if (terms->repulsion)
        stress *= lanes_select(
            lanes_less(stress, lanes_all(0)),
            lanes_positive_part(1 - side->flow.own[REPULSION] * lanes_power(side->shape, 4)),
            lanes_all(1));
    /* Müller et al. (2003): P_i / (2 rho_i rho_j). */
    return terms->liquid.has_muller_pressure
               ? stress * (0.5F * side->flow.density * opposite->volume)
               : stress;
}

/* Pi_ij */
INLINE Lanes artificial_viscosity(const Terms *terms, const Flow *own, const Flow *other,
                                  Lanes approach, Lanes distance, Lanes mean_support)
{
    Lanes speed = terms->gingold
                      ? gingold_speed(approach, distance, mean_support * terms->h_per_support)
                      : approach;
    Lanes sound_speed = terms->liquid.viscous_sound_speed > 0
                            ? lanes_all(terms->liquid.viscous_sound_speed)
                            : 0.5F * (own->sound_speed + other->sound_speed);
    return (terms->alpha * sound_speed + terms->beta * speed) * (2 * speed) /
           (own->density + other->density);
}

typedef struct {
    Forces forces;
    Lanes compression; /* d rho / dt */
    Lanes diffusion;   /* likewise, over delta H c */
    Vector smoothing;  /* XSPH's correction to the velocity, over epsilon */
} Sums;

/* Müller's viscosity and XSPH: both draw a velocity toward those of the neighbors. */
INLINE void add_smoothing(const Terms *terms, const Pair *pair, const Side *own, const Side *other,
                          Vector relative, Sums *sums)
{
    const Kernel *kernel = &terms->density_kernel;
    if (terms->liquid.viscosity > 0) {
        Lanes laplacians =
            viscosity_kernel_laplacian(kernel->dimension, pair->distance, own->inverse_support) +
            viscosity_kernel_laplacian(kernel->dimension, pair->distance, other->inverse_support);
        Lanes drag = (0.5F * terms->liquid.viscosity) * laplacians * (own->volume * other->volume);
        sums->forces.acceleration =
            vector_add_scaled(sums->forces.acceleration, -pair->mass * drag, relative);
    }
    if (terms->liquid.xsph > 0) {
        Lanes weight = (kernel_value(kernel, pair->distance, own->inverse_support) +
                        kernel_value(kernel, pair->distance, other->inverse_support)) /
                       (own->flow.density + other->flow.density);
        sums->smoothing =
            vector_add_scaled(sums->smoothing, pair->mass * weight,
                              vector_difference(other->flow.velocity, own->flow.velocity));
    }
}

/* Turns a side's gradient into G of physics/sph/normalization.h: divides its slope by S, and
 * returns the rest of -G. */
INLINE Vector normalize_side(const Kernel *kernel, Quartet normalization, Side *side)
{
    side->slope *= normalization.scalar;
    Lanes weight =
        side->shape * kernel_value_scale(kernel, side->inverse_support) * normalization.scalar;
    return vector_scaled(weight, normalization.vector);
}

/* The pressure force and the continuity equation, which share a gradient and so keep the energy. */
INLINE void add_pressure(const Kernel *kernel, const Terms *terms, const Targets *targets,
                         int round, const Pair *pair, Side own, Side other, Lanes viscous_push,
                         Lanes per_distance, Lanes recession, Sums *sums)
{
    Vector *acceleration = &sums->forces.acceleration;
    Lanes own_stress = stress_of(terms, &own, &other),
          other_stress = stress_of(terms, &other, &own);
    if (terms->normalized) {
        const float *betas = targets->records + RECORD_BETA;
        const Group *group = targets->group;
        Vector own_tilt = normalize_side(kernel, gather_quartet(betas, group->own_offset), &own);
        Vector other_tilt =
            normalize_side(kernel, gather_quartet(betas, candidates_of(group, round)), &other);
        *acceleration = vector_add_scaled(*acceleration, pair->mass * own_stress, own_tilt);
        *acceleration = vector_add_scaled(*acceleration, -pair->mass * other_stress, other_tilt);
        Vector relative = vector_difference(own.flow.velocity, other.flow.velocity);
        sums->compression -= pair->mass * vector_dot(own_tilt, relative);
    }
    Lanes push = (own_stress * own.slope + other_stress * other.slope) + viscous_push;
    *acceleration =
        vector_add_scaled(*acceleration, pair->mass * (push * per_distance), pair->separation);
    sums->compression -= pair->mass * own.slope * recession;
}

INLINE void sum_pairs(const Kernel kernel, const Terms *terms, const Targets *targets, Side own,
                      Sums *sums)
{
    const Lanes own_support = 1 / own.inverse_support;
    /* Fourtakas et al. (2019): the density gradient of a liquid at rest is not diffused. */
    const float *g = terms->liquid.gravity;
    const Lanes per_head = own.flow.density / (own.flow.sound_speed * own.flow.sound_speed);
    const Vector at_rest = {g[0] * per_head, g[1] * per_head, g[2] * per_head};

    for (int round = 0; round < targets->group->rounds; round++) {
        const Pair pair = pair_of(targets, round);
        sample_kernel(&kernel, pair.distance, &own);
        Side other = own;
        other.flow = gather_flow(targets->records, candidates_of(targets->group, round));
        other.volume = 1 / other.flow.density;
        Lanes mean_support = own_support;
        if (!terms->fixed_support) {
            other.inverse_support = pair.inverse_support;
            sample_kernel(&kernel, pair.distance, &other);
            mean_support = 0.5F * (own_support + 1 / pair.inverse_support);
        }
        Lanes per_distance = inverse_distance(pair.distance);
        Vector relative = vector_difference(own.flow.velocity, other.flow.velocity);
        Lanes recession = vector_dot(relative, pair.separation) * per_distance;
        Lanes approach = lanes_positive_part(-recession);
        if (terms->no_slip) {
            relative = vector_difference(own.flow.velocity, dragged_velocity(&other.flow));
            approach = lanes_positive_part(-vector_dot(relative, pair.separation) * per_distance);
        }
        Lanes nearness = nearness_of(targets, &pair, capped_inverse(pair.distance));
        note_signal(&sums->forces, &PLAIN_SIGNAL, nearness,
                    own.flow.sound_speed + other.flow.sound_speed, -approach);
        note_step_end(&sums->forces, nearness, &other.flow);

        Lanes mean_slope = 0.5F * (own.slope + other.slope);
        Lanes viscous_push =
            mean_slope * artificial_viscosity(terms, &own.flow, &other.flow, approach,
                                              pair.distance, mean_support);
        add_pressure(&kernel, terms, targets, round, &pair, own, other, viscous_push, per_distance,
                     recession, sums);
        add_smoothing(terms, &pair, &own, &other, relative, sums);
        Lanes excess =
            (other.flow.density - own.flow.density) + vector_dot(at_rest, pair.separation);
        sums->diffusion += pair.mass * other.volume * excess * (mean_slope * per_distance);
    }
}

/* The density has been predicted with the old rate; the trapezoidal rule wants the mean of both. */
static void correct_density(const State *state, const Hydro *hydro, const Group *group,
                            Lanes expansion, Lanes elapsed)
{
    Lanes change = (load_column(state->particles.expansion, group) - expansion) * (0.5F * elapsed);
    Lanes density = load_field(state, hydro->density, group);
    store_field(state, hydro->density, group,
                density + density * lanes_max(change, lanes_all(-0.5F)));
}

void LANES_NAME(liquid_forces)(const State *state, const void *constants, const Group *group)
{
    const Liquid *liquid = constants;
    const Hydro *hydro = &liquid->hydro;
    const Terms terms = terms_of(state, liquid, group);
    const Targets targets = targets_of(state, group);
    Side own = {.flow = gather_flow(targets.records, group->own_offset),
                .inverse_support = targets.place.inverse_support};
    own.volume = 1 / own.flow.density;
    Sums sums = {.forces.signal_speed = lanes_all(2 * terms.liquid.viscous_sound_speed)};
    if (terms_are_usual(&terms))
        WITH_KERNEL(hydro->gradient_kernel, sum_pairs, &terms, &targets, own, &sums);
    else
        sum_pairs(hydro->gradient_kernel, &terms, &targets, own, &sums);
    finish_forces(state, hydro, group, &sums.forces);

    Lanes support = 1 / own.inverse_support, elapsed = times_since_update(state, group);
    /* Molteni & Colagrossi (2009), whose 2 h is H. */
    Lanes rate =
        sums.compression + terms.liquid.delta * support * own.flow.sound_speed * sums.diffusion;
    Lanes expansion = -rate * own.volume * load_field(state, hydro->grad_h, group);
    if (liquid->evolves_density)
        correct_density(state, hydro, group, expansion, elapsed);
    store_column(state->particles.expansion, group, expansion);

    if (terms.liquid.xsph > 0)
        store_vector(state, liquid->xsph_shift, group,
                     vector_scaled(terms.liquid.xsph * elapsed, sums.smoothing));
    if (terms.liquid.viscosity > 0)
        limit_steps(state, group,
                    viscous_step * support * support * own.flow.density / terms.liquid.viscosity,
                    liquid->viscosity_criterion);
    if (terms.liquid.surface_tension > 0)
        LANES_NAME(liquid_add_surface_tension)(state, liquid, group);
}
