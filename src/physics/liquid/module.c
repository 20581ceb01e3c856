#include <inttypes.h>

#include "base/exact_sum.h"
#include "base/portable_math.h"
#include "params/read.h"
#include "physics/liquid/liquid.h"
#include "physics/liquid/settings.h"
#include "physics/sph/sph.h"
#include "physics/walls/settings.h"

static bool resolve(const ResolveContext *run, Error *error)
{
    return liquid_resolve_params(run->params, error);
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
    double share = exact_sum_value(&mass) / eos_settings(params)->rest_density;
    for (int axis = 0; axis < set->header.dimension; axis++)
        share /= set->header.box_size[axis];
    return share >= least_share;
}

static bool check_densities(MPI_Comm comm, const Params *params, const ParticleSet *set,
                            Error *error)
{
    const double most_compression = 100, rest_density = eos_settings(params)->rest_density;
    for (size_t i = 0; set->density && i < set->count && error->status == STATUS_OK; i++) {
        double density = set->density[i], ratio = density / rest_density;
        if (set->type[i] == TYPE_GAS && density != 0 &&
            !(ratio < most_compression && ratio > 1 / most_compression))
            params_refuse(params, "eos.rest_density", error,
                          "particle %" PRIu64 " has Density = %.4g, and eos.rest_density is %.4g; "
                          "check the units, or leave Density out of the file",
                          set->id[i], density, rest_density);
    }
    return error_agree(comm, error);
}

static bool prepare(MPI_Comm comm, Params *params, ParticleSet *set, Error *error)
{
    /* A summed density falls at a free surface, and the tension that would follow is energy from
     * nowhere. Without a surface, tension is real: it is half of every sound wave. */
    if (liquid_settings(params)->density == DENSITY_SUMMATION &&
        !fills_closed_box(comm, params, set))
        params_suggest(params, "eos.clamp_negative_pressure", "true");
    return !liquid_evolves_density(params) || check_densities(comm, params, set, error);
}

static bool fit(void *self, Simulation *sim, Error *error)
{
    (void)error;
    const LiquidSettings *settings = liquid_settings(sim->params);
    const Box *box = &sim->state.box;
    const Scales *scales = &box->scales;
    double speed = settings->viscous_sound_speed;
    LiquidTerms *terms = &((Liquid *)self)->terms;
    *terms = (LiquidTerms){
        .viscosity = (float)(settings->viscosity / scales_unit(scales, 2 - box->dimension, 1, -1)),
        .surface_tension =
            (float)(settings->surface_tension / scales_unit(scales, 3 - box->dimension, 1, -2)),
        .viscous_sound_speed = isnan(speed) ? 0 : (float)(speed / scales->velocity),
        .delta = (float)settings->delta,
        .xsph = (float)settings->xsph,
        .artificial_pressure = (float)settings->artificial_pressure,
        .has_muller_pressure = settings->pressure_form == PRESSURE_MULLER,
        .no_slip = boundaries_include(sim->params, 1U << WALL_NO_SLIP)};
    for (int axis = 0; axis < box->dimension; axis++)
        if (!box->periodic[axis])
            terms->gravity[axis] =
                (float)(liquid_gravity(sim->params, axis) / scales_unit(scales, 1, 0, -2));
    return true;
}

/* For an evolved density: gives gas without one the rest density, and sets the supports. */
static bool start(void *self, Simulation *sim, Error *error)
{
    (void)error;
    const Hydro *hydro = &((Liquid *)self)->hydro;
    const State *state = &sim->state;
    const SupportLaw law = state->support_law;
    float *density = float_column(state, hydro->density, 0);
    double volumes = hydro->neighbors / unit_ball_volume(state->box.dimension);
#pragma omp parallel for
    for (size_t i = 0; i < state->particles.count; i++) {
        if (density[i] == 0)
            density[i] = eos_rest_density(&hydro->eos);
        float_column(state, hydro->grad_h, 0)[i] = 1;
        double volume = volumes * state->particles.mass[i] / density[i];
        double support = law.exponent > 0 ? portable_pow(volume, law.exponent) : INFINITY;
        state->particles.support[i] = (float)MIN(support, law.largest);
    }
    return true;
}

static Scheme scheme_of(Liquid *liquid, bool has_color)
{
    const Scheme plain = {.record = {.floats = LIQUID_FLOATS,
                                     .pack = KERNEL(liquid_pack),
                                     .mirror = KERNEL(liquid_mirror)},
                          .density = KERNEL(liquid_density),
                          .forces = KERNEL(liquid_forces)};
    const Scheme with_color = {.record = {.floats = LONG_LIQUID_FLOATS,
                                          .pack = KERNEL(liquid_pack_long),
                                          .mirror = KERNEL(liquid_mirror)},
                               .density = KERNEL(liquid_density),
                               .gradients = KERNEL(liquid_color),
                               .forces = KERNEL(liquid_forces),
                               .is_normalized = true};
    Scheme scheme = has_color ? with_color : plain;
    scheme.hydro = &liquid->hydro;
    scheme.constants_size = sizeof *liquid;
    if (liquid->evolves_density)
        memset(scheme.density, 0, sizeof scheme.density);
    return scheme;
}

static void plan_liquid(void *self, Plan *plan)
{
    if (!sph_uses(plan, SCHEME_LIQUID))
        return;
    Liquid *liquid = self;
    const LiquidSettings *settings = liquid_settings(plan->params);
    bool has_color = settings->surface_tension > 0 ||
                     hydro_settings(plan->params)->normalization != NORMALIZATION_NONE;
    liquid->evolves_density = liquid_evolves_density(plan->params);
    plan_task(plan, STAGE_FIT, NULL, fit, liquid);
    if (liquid->evolves_density)
        plan_task(plan, STAGE_START, NULL, start, liquid);
    const Scheme scheme = scheme_of(liquid, has_color);
    sph_plan_scheme(plan, &scheme);
    liquid->viscosity_criterion = plan_criterion(plan, "viscosity");
    liquid->capillary_criterion = plan_criterion(plan, "surface tension");

    if (has_color) {
        liquid->surface_normal = plan_field(plan, (FieldRow){"surface_normal", .is_vector = true});
        liquid->color_slope = plan_field(plan, (FieldRow){.name = "color_slope"});
        liquid->surface_weight = plan_field(plan, (FieldRow){.name = "surface_weight"});
    }
    if (settings->xsph > 0) {
        liquid->xsph_shift =
            plan_field(plan, (FieldRow){"xsph_shift", .is_vector = true, .is_scratch = true});
        plan_pass(plan, STAGE_KICKED, "kick",
                  (Pass){.each = KERNEL(liquid_shift),
                         .constants = CONSTANTS(*liquid),
                         .only_gas = true});
    }
}

const Module liquid_module = {.keys = &liquid_keys,
                              .resolve = resolve,
                              .prepare = prepare,
                              .size = sizeof(Liquid),
                              .plan = plan_liquid};
