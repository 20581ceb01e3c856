#include "physics/sph/hydro.h"

#include <inttypes.h>

#include "base/portable_math.h"
#include "params/read.h"

/* In an open box a lonely particle's support stops at this share of the extent. */
static const double largest_open_support = 0.75;

static const Scheme *liquid_scheme(const Params *params, Isa isa)
{
    const LiquidSchemes *schemes = ISA_PICK(isa, liquid_schemes);
    bool needs_color =
        params->liquid.surface_tension > 0 || params->normalization.mode != NORMALIZATION_NONE;
    return &(needs_color ? schemes->with_color : schemes->plain)[params->liquid.density];
}

static const Scheme *scheme_select(const Params *params, Isa isa)
{
    if (params->hydro.scheme == SCHEME_LIQUID)
        return liquid_scheme(params, isa);
    if (params->hydro.scheme == SCHEME_MODERN)
        return ISA_PICK(isa, modern_scheme);
    if (params->normalization.mode != NORMALIZATION_NONE)
        return ISA_PICK(isa, normalized_classic_scheme);
    return ISA_PICK(isa, classic_scheme);
}

Hydro hydro_create(const Params *params, Isa isa, State *state, Neighborhood *neighborhood)
{
    Hydro hydro = {.params = params,
                   .state = state,
                   .isa = isa,
                   .neighborhood = neighborhood,
                   .scheme = scheme_select(params, isa),
                   .kernel = kernel_create(params),
                   .gradient_kernel = kernel_create_for_gradient(params),
                   .fixed_support = !isnan(params->kernel.h)};
    hydro.neighbors = kernel_neighbors(&hydro.kernel, params);
    return hydro;
}

void hydro_free(Hydro *hydro)
{
    LIST_FREE(&hydro->outcomes);
}

bool hydro_check_params(const Params *params, Error *error)
{
    Kernel kernel = kernel_create(params);
    double own = unit_ball_volume(kernel.dimension) * kernel.norm * kernel.central_value;
    double neighbors = kernel_neighbors(&kernel, params);
    if (isnan(params->kernel.h) && neighbors < 1.1 * own)
        return params_refuse(params, isnan(params->kernel.eta) ? "kernel.neighbors" : "kernel.eta",
                             error,
                             "%.4g neighbors are too few for this kernel, in which a particle "
                             "itself counts as %.4g",
                             neighbors, own);
    for (int axis = 0; axis < kernel.dimension; axis++)
        if (params->box.boundaries[axis] == BOUNDARY_PERIODIC &&
            2 * kernel.kappa * params->kernel.h > params->box.size[axis])
            return params_refuse(
                params, "kernel.h", error,
                "the periodic box (%.4g) is narrower than two support radii (%.4g)",
                params->box.size[axis], 2 * kernel.kappa * params->kernel.h);
    if (kernel.kappa * params->kernel.h > walls_narrowest_gap(params))
        return params_refuse(params, "kernel.h", error,
                             "the solid walls are closer (%.4g) than one support radius (%.4g)",
                             walls_narrowest_gap(params), kernel.kappa * params->kernel.h);
    return true;
}

static VerletSettings verlet_settings(const Params *params, double length_unit)
{
    return (VerletSettings){params->neighbor_search.type == SEARCH_LINKED_LIST,
                            (float)(params->neighbor_search.cell_size / length_unit),
                            (float)(params->neighbor_search.verlet_skin / length_unit),
                            (float)(params->neighbor_search.rebuild_displacement / length_unit)};
}

void hydro_fit_box(Hydro *hydro)
{
    const Box *box = &hydro->state->box;
    hydro->eos = eos_create(hydro->params, &box->scales);
    double support_per_h = hydro->kernel.kappa / box->scales.length;
    double largest = fmin(box_periodic_limit(box), largest_open_support * box_extent(box));
    largest = fmin(largest, hydro->params->kernel.max_h * support_per_h);
    largest = fmin(largest, walls_narrowest_gap(hydro->params) / box->scales.length);
    hydro->neighborhood->verlet.settings = verlet_settings(hydro->params, box->scales.length);
    hydro->walls = walls_create(hydro->params, box);
    hydro->liquid = liquid_create(hydro->params, box);
    hydro->state->support_law =
        hydro->fixed_support ? (SupportLaw){0, (float)(hydro->params->kernel.h * support_per_h)}
                             : (SupportLaw){1 / (float)box->dimension, (float)largest};
}

/* The distance to the third nearest in the leaf, or to the farthest if there are fewer. Infinite
 * for a particle that is alone. */
static double third_nearest(const State *state, size_t i)
{
    const Particles *particles = &state->particles;
    double nearest[3] = {INFINITY, INFINITY, INFINITY};
    size_t first = i / LEAF_SIZE * LEAF_SIZE;
    for (size_t j = first; j < MIN(first + LEAF_SIZE, particles->count); j++) {
        double squared = j == i ? INFINITY : 0;
        for (int axis = 0; axis < 3; axis++) {
            int64_t steps = (int64_t)(particles->position[axis][i] - particles->position[axis][j]);
            double apart = (double)steps * (0x1p-64 * state->box.range[axis]);
            squared += apart * apart;
        }
        for (int k = 0; k < 3; k++) {
            double farther = MAX(squared, nearest[k]);
            nearest[k] = MIN(squared, nearest[k]);
            squared = farther;
        }
    }
    return sqrt(isfinite(nearest[2]) ? nearest[2] : nearest[0]);
}

/* Where the curve jumps across a void, a particle is far from the rest of its leaf. A search that
 * wide would fetch most particles of all ranks, while one that is too narrow is merely repeated. */
static void trim_guesses(Particles *particles, size_t leaf)
{
    const float widest_ratio = 4;
    float *guesses = particles->support + leaf * LEAF_SIZE, least = INFINITY;
    size_t count = MIN(particles->count - leaf * LEAF_SIZE, LEAF_SIZE);
    for (size_t k = 0; k < count; k++)
        least = MIN(least, guesses[k]);
    for (size_t k = 0; k < count; k++)
        guesses[k] = MIN(guesses[k], widest_ratio * least);
}

void hydro_guess_supports(Hydro *hydro, int64_t total_particles)
{
    State *state = hydro->state;
    if (liquid_evolves_density(hydro->params)) {
        liquid_start(state, eos_rest_density(&hydro->eos), hydro->neighbors);
        return;
    }
    /* A leaf holds only part of a particle's surroundings, so its third nearest is about the fifth.
     */
    double in_spacings = portable_pow(hydro->neighbors / 5, state->support_law.exponent);
    double mean_spacing = box_extent(&state->box) /
                          portable_pow((double)total_particles, state->support_law.exponent);
#pragma omp parallel for
    for (size_t i = 0; i < state->particles.count; i++) {
        double spacing = third_nearest(state, i);
        spacing = isfinite(spacing) ? MAX(spacing, box_cell(&state->box, 0)) : mean_spacing;
        double guess = hydro->fixed_support ? INFINITY : spacing * in_spacings;
        state->particles.support[i] = (float)MIN(guess, state->support_law.largest);
    }
    for (size_t leaf = 0; leaf < leaves_for(state->particles.count); leaf++)
        trim_guesses(&state->particles, leaf);
}

/* To within what a search can tell apart. */
static bool is_on_solid_wall(const Hydro *hydro, size_t i)
{
    const int64_t one_cell = INT64_C(1) << 32;
    const Walls *walls = &hydro->walls;
    for (const Wall *wall = walls->items; wall < walls->items + walls->count; wall++)
        if (wall->solid &&
            wall_clearance(wall, hydro->state->particles.position[wall->axis][i]) < one_cell)
            return true;
    return false;
}

static void refuse_coincident(const Hydro *hydro, size_t i, Error *error)
{
    const State *state = hydro->state;
    const Particles *particles = &state->particles;
    double at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = box_decode(&state->box, axis, particles->position[axis][i], state->box.start);
    double given = hydro->fixed_support ? hydro->params->kernel.h : hydro->params->kernel.max_h;
    if (given < box_cell(&state->box, 0) * state->box.scales.length)
        params_refuse(hydro->params, hydro->fixed_support ? "kernel.h" : "kernel.max_h", error,
                      "h = %.4g is too small to resolve in a setup about %.4g across; check its "
                      "units",
                      given, box_extent(&state->box) * state->box.scales.length);
    else if (is_on_solid_wall(hydro, i))
        error_set(error, STATUS_FAILED,
                  "particle %" PRIu64 " lies on a solid wall at (%.4g, %.4g, %.4g) and coincides "
                  "with its mirror images, so that no h gives its neighbor number; start "
                  "particles half a spacing from the walls",
                  particles->id[i], at[0], at[1], at[2]);
    else
        error_set(error, STATUS_FAILED,
                  "particle %" PRIu64 " coincides with so many others near (%.4g, %.4g, %.4g) that "
                  "no h gives its neighbor number, in a setup about %.4g across; move them apart",
                  particles->id[i], at[0], at[1], at[2],
                  box_extent(&state->box) * state->box.scales.length);
}

void hydro_sweep(Hydro *hydro, const IndexList *targets, float margin, bool mutual, GroupWork *work)
{
    if (hydro->walls.solid)
        wall_images_sweep(hydro->neighborhood, hydro->isa, targets, mutual,
                          (ImageSweep){.neighborhood = hydro->neighborhood,
                                       .walls = &hydro->walls,
                                       .margin = margin,
                                       .others_may_reach = mutual && !hydro->fixed_support,
                                       .mirror = hydro->scheme->mirror,
                                       .work = work,
                                       .context = hydro});
    else
        neighborhood_sweep(hydro->neighborhood, targets, margin, mutual, work, hydro);
}

bool hydro_find_densities(Hydro *hydro, const IndexList *active, const IndexList *leaves,
                          Error *error)
{
    if (!hydro->scheme->density)
        return true;
    Neighborhood *neighborhood = hydro->neighborhood;
    IndexList outgrown = {0}, outgrown_leaves = {0};
    LIST_RESERVE(&hydro->outcomes, active->count);
    hydro->capped = 0;
    enum { ANY_OUTGROWN = 1, ANY_COINCIDENT = 2 };
    int news = ANY_OUTGROWN;
    for (const IndexList *targets = active; news == ANY_OUTGROWN; targets = &outgrown) {
        hydro_sweep(hydro, targets, hydro->fixed_support ? 1 : SUPPORT_MARGIN, false,
                    hydro->scheme->density);
        size_t count = targets->count;
        outgrown.count = 0;
        for (size_t k = 0; k < count; k++) {
            SupportOutcome outcome = hydro->outcomes.items[k];
            if (outcome == SUPPORT_SOLVED)
                continue;
            uint32_t i = targets->items[k];
            hydro->capped += outcome == SUPPORT_CAPPED;
            if (outcome == SUPPORT_OUTGROWN)
                LIST_APPEND(&outgrown, i);
            if (outcome == SUPPORT_NONE)
                refuse_coincident(hydro, i, error);
        }
        leaves_of(&outgrown, &outgrown_leaves);
        neighborhood_invalidate(neighborhood, &outgrown_leaves);
        neighborhood_refit(neighborhood, &outgrown_leaves);
        news = (outgrown.count ? ANY_OUTGROWN : 0) | (error->status ? ANY_COINCIDENT : 0);
        exchange_reduce(&neighborhood->domain->exchange, &news, 1, MPI_INT, MPI_BOR);
    }
    neighborhood_invalidate(neighborhood, leaves);
    LIST_FREE(&outgrown);
    LIST_FREE(&outgrown_leaves);
    return news == 0 || error_agree(neighborhood->domain->exchange.comm, error);
}

void hydro_accelerate(Hydro *hydro, const IndexList *active, const IndexList *leaves)
{
    const Scheme *scheme = hydro->scheme;
    for (int pass = 0; pass < MOST_MIDDLE_PASSES && scheme->middle[pass]; pass++) {
        hydro_sweep(hydro, active, 1, false, scheme->middle[pass]);
        neighborhood_invalidate(hydro->neighborhood, leaves);
    }
    hydro_sweep(hydro, active, 1, true, scheme->forces);
}
