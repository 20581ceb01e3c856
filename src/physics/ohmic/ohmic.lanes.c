/* Each particle dissipates eta (J^2 + c R) per volume, where J is the curl of a linear fit to the
 * field around it, and R is what that fit misses. The rate of the field is the gradient of the sum
 * over all particles. So the field loses what the gas gains, and never grows. */
#include "physics/ohmic/ohmic.h"

#include "engine/pairs.h"
#include "physics/sph/kernel_shape.h"
#include "physics/sph/matrix.h"

/* For a wave, J^2 is too small by a share k^2 s / 3, where s is a moment of the kernel. R over the
 * fit's second moment is k^2 s / 4 of it, so this much of R leaves an error of fourth order. */
static const float residual_weight = 4.0F / 3;

/* The kick is stable while no mode's rate times the step exceeds 1, and no mode is faster than
 * twice the rate at which a particle relaxes towards its neighbors. */
static const float stable_share = 0.5F;

typedef struct {
    Vector field;
    Lanes volume; /* per mass */
} Side;

typedef struct {
    Vector tensor[3]; /* its rows */
    Lanes stiffness;
} Response;

INLINE Side gather_side(const float *records, const uint32_t *offsets)
{
    Lanes f[4];
    lanes_gather4(records + OHMIC_FIELD, offsets, f);
    return (Side){{f[0], f[1], f[2]}, f[3]};
}

INLINE Response gather_response(const float *records, const uint32_t *offsets)
{
    Lanes f[8], g[4];
    lanes_gather8(records + OHMIC_RESPONSE, offsets, f);
    lanes_gather4(records + OHMIC_RESPONSE + 8, offsets, g);
    return (Response){{{f[0], f[1], f[2]}, {f[3], f[4], f[5]}, {f[6], f[7], g[0]}}, g[1]};
}

INLINE void store_response(const State *state, Field field, const Group *group,
                           const Response *response)
{
    const Vector *t = response->tensor;
    const Lanes values[RESPONSE_COMPONENTS] = {t[0].x, t[0].y, t[0].z, t[1].x, t[1].y,
                                               t[1].z, t[2].x, t[2].y, t[2].z, response->stiffness};
    for (int k = 0; k < RESPONSE_COMPONENTS; k++)
        store_column(float_column(state, field, k), group, values[k]);
}

/* Limits the next steps of particles that relax at this rate. But the resistivity may have soared
 * within the step that ends now; returns the share of the rate which that step can bear. */
INLINE Lanes bearable_share(const State *state, const Ohmic *ohmic, const Group *group, Lanes rate)
{
    /* So that a fixed step passes if it was copied from the message, which rounds. */
    const float slack = 1.01F;
    Lanes steps = stable_share / rate;
    limit_steps(state, group, steps, ohmic->criterion);
    for (int l = 0; l < group->count; l++)
        state->particles.flags[group->target[l]] |=
            slack * steps[l] < ohmic->fixed_step ? FLAG_UNSTABLE : 0;
    return 1 / lanes_max(rate * times_since_update(state, group), lanes_all(1));
}

/* The sums of a weighted least-squares fit of the field. */
typedef struct {
    Symmetric moments;
    Vector field[3];
    Lanes weight, squares;
} Fit;

/* The weight of a pair is this times the kernel's slope. */
INLINE Lanes volume_per_distance(const Pair *pair, const Side *other)
{
    return pair->mass * other->volume * inverse_distance(pair->distance);
}

INLINE Fit fit_field(const Kernel kernel, const Targets *targets, const Side *own)
{
    const Group *group = targets->group;
    Fit fit = {.weight = {0}};
    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(targets, round);
        const Side other = gather_side(targets->records, candidates_of(group, round));
        Vector difference = vector_difference(own->field, other.field);
        Lanes weight = volume_per_distance(&pair, &other) *
                       kernel_slope(&kernel, pair.distance, targets->place.inverse_support);
        Vector lever = vector_scaled(weight, pair.separation);
        fit.moments = symmetric_add_outer(fit.moments, lever, pair.separation);
        fit.field[0] = vector_add_scaled(fit.field[0], difference.x, lever);
        fit.field[1] = vector_add_scaled(fit.field[1], difference.y, lever);
        fit.field[2] = vector_add_scaled(fit.field[2], difference.z, lever);
        fit.weight += weight;
        fit.squares += weight * vector_dot(difference, difference);
    }
    return fit;
}

/* Of the diagonal, as far as the run has dimensions. */
INLINE Lanes mean_diagonal(Symmetric m, int dimension)
{
    return dimension == 1 ? m.xx : dimension == 2 ? (m.xx + m.yy) / 2 : symmetric_trace(m) / 3;
}

INLINE Lanes resistivities(const State *state, const Ohmic *ohmic, const Group *group)
{
    /* The rates of a higher one would overflow, and its step is far too short for any run. */
    const double highest = 1e20;
    const float *density = float_column(state, ohmic->density, 0);
    float values[LANES] = {0};
    for (int l = 0; l < group->count; l++)
        values[l] = (float)fmin(resistivity_at(&ohmic->law, density[group->target[l]]), highest);
    return lanes_load(values);
}

void LANES_NAME(ohmic_find_currents)(const State *state, const void *constants, const Group *group)
{
    const Ohmic *ohmic = constants;
    const Targets targets = targets_of(state, group);
    const Side own = gather_side(targets.records, group->own_offset);
    const Fit fit = WITH_KERNEL(ohmic->kernel, fit_field, &targets, &own);

    const Symmetric inverse = invert_moments(fit.moments, ohmic->kernel.dimension);
    Vector gradient[3];
    Lanes residual = fit.squares;
    for (int row = 0; row < 3; row++) {
        gradient[row] = symmetric_times(inverse, fit.field[row]);
        residual -= vector_dot(gradient[row], fit.field[row]);
    }
    const Vector x = gradient[0], y = gradient[1], z = gradient[2];
    const Vector current = {z.y - y.z, x.z - z.x, y.x - x.y};
    const Lanes per_residual = residual_weight * mean_diagonal(inverse, ohmic->kernel.dimension);

    for (int l = 0; l < group->count; l++)
        state->particles.flags[group->target[l]] = 0;
    Lanes resistivity = resistivities(state, ohmic, group);
    /* Neighbors like itself would pull as hard as it does. */
    resistivity *= bearable_share(state, ohmic, group, 2 * resistivity * per_residual * fit.weight);

    const Lanes zero = {0};
    const Vector cross[3] = {{zero, -current.z, current.y},
                             {current.z, zero, -current.x},
                             {-current.y, current.x, zero}};
    Response response = {.stiffness = resistivity * per_residual};
    for (int row = 0; row < 3; row++)
        response.tensor[row] =
            vector_add_scaled(vector_scaled(response.stiffness, gradient[row]), -resistivity,
                              symmetric_times(inverse, cross[row]));
    store_response(state, ohmic->response, group, &response);

    Lanes squared = vector_dot(current, current) + per_residual * lanes_positive_part(residual);
    if (ohmic->energy.column)
        add_to_column(next_rate_column(state, ohmic->energy, 0), group,
                      resistivity * own.volume * squared);
}

INLINE Vector pull_of(const Response *response, Vector difference, Vector separation)
{
    const Vector *tensor = response->tensor;
    Vector smooth = {vector_dot(tensor[0], separation), vector_dot(tensor[1], separation),
                     vector_dot(tensor[2], separation)};
    return vector_difference(vector_scaled(response->stiffness, difference), smooth);
}

INLINE void diffuse_with(const Kernel kernel, const State *state, const Ohmic *ohmic,
                         const Group *group)
{
    const Targets targets = targets_of(state, group);
    const Side own = gather_side(targets.records, group->own_offset);
    const Response ours = gather_response(targets.records, group->own_offset);
    Vector loss = {.x = {0}};
    Lanes relaxation = {0};
    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(&targets, round);
        const Side other = gather_side(targets.records, candidates_of(group, round));
        const Response theirs = gather_response(targets.records, candidates_of(group, round));
        Vector difference = vector_difference(own.field, other.field);
        Lanes per_slope = volume_per_distance(&pair, &other);
        Lanes own_weight =
            per_slope * kernel_slope(&kernel, pair.distance, targets.place.inverse_support);
        Lanes other_weight = per_slope * kernel_slope(&kernel, pair.distance, pair.inverse_support);
        loss = vector_add_scaled(loss, own_weight, pull_of(&ours, difference, pair.separation));
        loss = vector_add_scaled(loss, other_weight, pull_of(&theirs, difference, pair.separation));
        relaxation += own_weight * ours.stiffness + other_weight * theirs.stiffness;
    }
    Vector rate =
        vector_scaled(-own.volume * bearable_share(state, ohmic, group, relaxation), loss);
    add_to_column(next_rate_column(state, ohmic->per_density, 0), group, rate.x);
    add_to_column(next_rate_column(state, ohmic->per_density, 1), group, rate.y);
    add_to_column(next_rate_column(state, ohmic->per_density, 2), group, rate.z);
    add_to_column(state->particles.work, group,
                  2 * lanes_from_int(lanes_load_int(group->list_length)));
}

void LANES_NAME(ohmic_diffuse)(const State *state, const void *constants, const Group *group)
{
    const Ohmic *ohmic = constants;
    WITH_KERNEL(ohmic->kernel, diffuse_with, state, ohmic, group);
}
