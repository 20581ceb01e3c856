#include "physics/liquid/liquid.h"

#include "base/exact_sum.h"
#include "base/portable_math.h"
#include "params/boundary.h"
#include "params/read.h"
#include "physics/sph/eos.h"
#include "physics/sph/kernel.h"

enum { WORTH_THREADS = 2048 };

/* The first key of the section that is not at its default, or NULL. */
static const char *liquid_key_in_use(const Params *params)
{
    const struct {
        const char *key;
        bool used;
    } keys[] = {
        {"liquid.density", params->liquid.density != DENSITY_CONTINUITY},
        {"liquid.pressure_form", params->liquid.pressure_form != PRESSURE_MONAGHAN},
        {"liquid.viscosity", params->liquid.viscosity > 0},
        {"liquid.viscous_sound_speed", !isnan(params->liquid.viscous_sound_speed)},
        {"liquid.surface_tension", params->liquid.surface_tension > 0},
        {"liquid.delta", params->liquid.delta > 0},
        {"liquid.xsph", params->liquid.xsph > 0},
        {"liquid.artificial_pressure", params->liquid.artificial_pressure > 0},
    };
    for (size_t k = 0; k < COUNT_OF(keys); k++)
        if (keys[k].used)
            return keys[k].key;
    return NULL;
}

void liquid_suggest_defaults(Params *params)
{
    bool evolved = liquid_evolves_density(params);
    params_suggest(params, "eos.type", "tait");
    params_suggest(params, "time.stepping", "global");
    params_suggest(params, "time.courant", "0.2");
    params_suggest(params, "hydro.viscosity", "monaghan_gingold");
    params_suggest(params, "hydro.alpha", params->liquid.viscosity > 0 ? "0" : "0.02");
    params_suggest(params, "hydro.beta", "0");
    params_suggest(params, "hydro.balsara", "false");
    params_suggest(params, "hydro.grad_h", "false");
    params_suggest(params, "liquid.delta", evolved ? "0.1" : "0");
}

bool liquid_resolve_params(Params *params, Error *error)
{
    const char *problem = params->initial_conditions.problem;
    if (params->initial_conditions.regions.count > 0 &&
        !(problem && strcasecmp(problem, "regions") == 0))
        return params_refuse(params, "initial_conditions.regions", error,
                             "initial_conditions.regions needs 'problem: regions' beside it");
    if (params->hydro.scheme != SCHEME_LIQUID) {
        const char *key = liquid_key_in_use(params);
        return !key || params_refuse(params, key, error, "%s needs hydro.scheme: liquid", key);
    }
    liquid_suggest_defaults(params);
    if (!eos_is_liquid(params->eos.type))
        return params_refuse(params, "eos.type", error,
                             "the liquid scheme needs eos.type tait or linear");
    if (params->hydro.balsara)
        return params_refuse(params, "hydro.balsara", error,
                             "the liquid scheme has no Balsara switch; leave hydro.balsara out");
    if (params->hydro.viscosity == VISCOSITY_RECONSTRUCTED)
        return params_refuse(
            params, "hydro.viscosity", error,
            "the liquid scheme needs hydro.viscosity monaghan_gingold or signal_velocity");
    if (params->kernel.dim == 1 && params->liquid.surface_tension > 0)
        return params_refuse(params, "liquid.surface_tension", error,
                             "liquid.surface_tension needs two or three dimensions");
    if (liquid_evolves_density(params) && params->hydro.grad_h)
        return params_refuse(params, "hydro.grad_h", error,
                             "hydro.grad_h needs liquid.density: summation");
    if (!liquid_evolves_density(params) && params->liquid.delta > 0)
        return params_refuse(params, "liquid.delta", error,
                             "liquid.delta needs liquid.density: continuity");
    return true;
}

/* Collective. A liquid that falls short of its box by less than it may be stretched counts too. */
static bool fills_closed_box(MPI_Comm comm, const Params *params, const ParticleSet *set)
{
    const double least_share = 0.99;
    if (!boundaries_enclose(params, set->header.dimension))
        return false;
    ExactSum mass = {0};
    for (size_t i = 0; i < set->count; i++)
        if (set->type[i] == TYPE_GAS)
            exact_sum_add(&mass, set->mass[i]);
    exact_sum_reduce(comm, &mass, 1);
    double share = exact_sum_value(&mass) / params->eos.rest_density;
    for (int axis = 0; axis < set->header.dimension; axis++)
        share /= set->header.box_size[axis];
    return share >= least_share;
}

/* A summed density falls at a free surface, and the tension that would follow is energy from
 * nowhere. Without a surface, tension is real: it is half of every sound wave. */
void liquid_suggest_clamp(MPI_Comm comm, Params *params, const ParticleSet *set)
{
    if (params->liquid.density == DENSITY_SUMMATION && !fills_closed_box(comm, params, set))
        params_suggest(params, "eos.clamp_negative_pressure", "true");
}

double liquid_gravity(const Params *params, int axis)
{
    const ExternalField *fields = params->gravity.external.items;
    double sum = 0;
    for (size_t f = 0; f < params->gravity.external.count; f++)
        sum += fields[f].type == EXTERNAL_UNIFORM ? fields[f].acceleration[axis] : 0;
    return sum;
}

Liquid liquid_create(const Params *params, const Box *box)
{
    const Scales *scales = &box->scales;
    int dimension = box->dimension;
    double speed = params->liquid.viscous_sound_speed;
    Liquid liquid = {
        .no_slip = boundaries_include(params, WALL_NO_SLIP),
        .viscosity = (float)(params->liquid.viscosity / scales_unit(scales, 2 - dimension, 1, -1)),
        .surface_tension =
            (float)(params->liquid.surface_tension / scales_unit(scales, 3 - dimension, 1, -2)),
        .viscous_sound_speed = isnan(speed) ? 0 : (float)(speed / scales->velocity)};
    for (int axis = 0; axis < dimension; axis++)
        if (!box->periodic[axis])
            liquid.gravity[axis] =
                (float)(liquid_gravity(params, axis) / scales_unit(scales, 1, 0, -2));
    return liquid;
}

void liquid_start(State *state, float rest_density, double neighbors)
{
    Particles *particles = &state->particles;
    const SupportLaw law = state->support_law;
    double volumes = neighbors / unit_ball_volume(state->box.dimension);
#pragma omp parallel for
    for (size_t i = 0; i < particles->count; i++) {
        if (particles->density[i] == 0)
            particles->density[i] = rest_density;
        particles->grad_h[i] = 1;
        double volume = volumes * particles->mass[i] / particles->density[i];
        double support = law.exponent > 0 ? portable_pow(volume, law.exponent) : INFINITY;
        particles->support[i] = (float)MIN(support, law.largest);
    }
}

void liquid_shift(State *state, const IndexList *active)
{
    Particles *particles = &state->particles;
#pragma omp parallel for if (active->count > WORTH_THREADS)
    for (size_t k = 0; k < active->count; k++)
        for (int axis = 0; axis < state->box.dimension; axis++) {
            size_t i = active->items[k];
            double steps = particles->xsph_shift[axis][i] * box_resolution(&state->box, axis);
            particles->position[axis][i] += (uint64_t)(int64_t)steps;
        }
}
