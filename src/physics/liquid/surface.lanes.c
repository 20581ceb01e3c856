/* Surface tension as a force sigma kappa grad c, where the color field c is 1 in the liquid and 0
 * outside (Brackbill, Kothe & Zemach 1992). As in Morris (2000), the curvature is the divergence of
 * the unit normals: the Laplacian of c is ruled by how c falls across the surface, not by how the
 * surface bends. */
#include "physics/liquid/record.h"
#include "physics/sph/normalization.h"

/* The longest step, in units of sqrt(rho h^3 / (2 pi sigma)) with h = H / 2. */
static const float capillary_step = 0.25F;

/* The outermost particles have c near 0.75 and |grad c| H near 1.2. Disorder in the interior must
 * not pass for a surface, or the force would stir up more of it. */
static const float inner_color = 0.93F, outer_color = 0.83F, least_color_slope = 0.5F;

/* The length of the mean of the nearby normals. It is small in sheets and spray that are thinner
 * than the kernel, where the force fades out because their curvature is unknown. */
static const float unresolved_agreement = 0.6F, resolved_agreement = 0.9F;

/* The largest |kappa| H, and what keeps the fit defined where it has only one neighbor. */
static const float sharpest_bend = 2, least_weight = 1e-3F, least_spread = 2e-3F;

/* The force has no potential, so it can feed ripples as short as the kernel. They are damped at
 * this multiple of their frequency, sqrt(sigma / (rho H^3)). */
static const float ripple_damping = 40;

/* From 0 at `from` to 1 at `to`. */
INLINE Lanes ramp(Lanes value, float from, float to)
{
    return lanes_min(lanes_positive_part((value - from) / (to - from)), lanes_all(1));
}

INLINE void find_surface_with(const Kernel kernel, const State *state, const Liquid *liquid,
                              const Group *group)
{
    const Targets targets = targets_of(state, group);
    const float rest_volume = 1 / eos_rest_density(&liquid->hydro.eos);
    Partition color = {.sum = {0}};
    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(&targets, round);
        KernelSample sample = kernel_sample(&kernel, &pair, targets.place.inverse_support);
        add_to_partition(&color, pair.mass * rest_volume, &sample);
    }
    Lanes slope = vector_length(color.gradient);
    store_vector(state, liquid->surface_normal, group,
                 vector_scaled(-inverse_distance(slope), color.gradient));
    store_field(state, liquid->color_slope, group, slope);
    store_field(state, liquid->surface_weight, group,
                lanes_positive_part(slope / targets.place.inverse_support - least_color_slope) *
                    ramp(color.sum, inner_color, outer_color));
}

void LANES_NAME(liquid_find_surface)(const State *state, const Liquid *liquid, const Group *group)
{
    WITH_KERNEL(liquid->hydro.kernel, find_surface_with, state, liquid, group);
}

typedef struct {
    Vector normal;
    Lanes weight, slope;
} Surface;

INLINE Surface gather_surface(const float *records, const uint32_t *offsets)
{
    Lanes f[8];
    lanes_gather8(records + RECORD_NORMAL, offsets, f);
    return (Surface){{f[0], f[1], f[2]}, f[3], f[4]};
}

/* The sums of a least-squares fit of how the normal turns along the surface; exact on a sphere. */
typedef struct {
    Lanes weight, turning, spread;
    Vector place, normal;
    /* With those that face the other way, and belong to another surface. */
    Lanes whole_weight;
    Vector whole_normal;
} Fit;

INLINE void add_to_fit(Fit *fit, Lanes weight, Vector separation, Vector own, Vector other)
{
    fit->whole_weight += weight;
    fit->whole_normal = vector_add_scaled(fit->whole_normal, weight, other);
    weight *= lanes_positive_part(vector_dot(own, other));
    Vector along = vector_add_scaled(separation, -vector_dot(separation, own), own);
    fit->weight += weight;
    fit->place = vector_add_scaled(fit->place, weight, along);
    fit->normal = vector_add_scaled(fit->normal, weight, other);
    fit->turning += weight * vector_dot(other, along);
    fit->spread += weight * vector_dot(along, along);
}

INLINE Lanes curvature_of(const Fit *fit, const Place *own, int dimension)
{
    Lanes floor = least_weight * own->mass, support = 1 / own->inverse_support;
    Lanes turning = vector_dot(fit->normal, fit->place) / (fit->weight + floor) - fit->turning;
    Lanes spread = fit->spread - vector_dot(fit->place, fit->place) / (fit->weight + floor);
    Lanes bend = turning / (spread + least_spread * own->mass * support * support);
    Lanes most = sharpest_bend * own->inverse_support;
    Lanes agreement = vector_length(fit->whole_normal) / (fit->whole_weight + floor);
    return (float)(dimension - 1) * lanes_max(lanes_min(bend, most), -most) *
           ramp(agreement, unresolved_agreement, resolved_agreement);
}

INLINE void add_surface_tension_with(const Kernel kernel, const State *state, const Liquid *liquid,
                                     const Group *group)
{
    const Targets targets = targets_of(state, group);
    const Lanes inverse_support = targets.place.inverse_support;
    const Surface own = gather_surface(targets.records, group->own_offset);
    const Vector velocity = gather_velocity(targets.records, group->own_offset);
    Fit fit = {.weight = {0}};
    Vector drag = {{0}, {0}, {0}};
    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(&targets, round);
        const uint32_t *candidates = candidates_of(group, round);
        const Surface other = gather_surface(targets.records, candidates);
        Lanes q = lanes_min(pair.distance * inverse_support, lanes_all(1));
        add_to_fit(&fit, pair.mass * other.weight * poly6_shape(q).value, pair.separation,
                   own.normal, other.normal);

        Vector line = vector_scaled(inverse_distance(pair.distance), pair.separation);
        Vector closing = vector_difference(gather_velocity(targets.records, candidates), velocity);
        Lanes grip = pair.mass * (own.slope + other.slope) * kernel_shape(&kernel, q).value;
        drag = vector_add_scaled(drag, grip * vector_dot(closing, line), line);
    }
    const float density = eos_rest_density(&liquid->hydro.eos);
    const float tension = liquid->terms.surface_tension / density;
    Lanes damping = ripple_damping * lanes_sqrt(tension * inverse_support) *
                    kernel_value_scale(&kernel, inverse_support) / density;
    /* The particles see c fall only from 1 to 1/2, so each has to pull twice as hard. */
    Lanes pull = -2 * tension * own.slope * curvature_of(&fit, &targets.place, kernel.dimension);
    Vector acceleration = vector_add_scaled(vector_scaled(damping, drag), pull, own.normal);

    add_acceleration(state, group, acceleration);
    Lanes h = 0.5F / inverse_support;
    limit_steps(state, group, capillary_step * h * lanes_sqrt(h / ((float)(2 * M_PI) * tension)),
                liquid->capillary_criterion);
}

void LANES_NAME(liquid_add_surface_tension)(const State *state, const Liquid *liquid,
                                            const Group *group)
{
    WITH_KERNEL(liquid->hydro.kernel, add_surface_tension_with, state, liquid, group);
}
