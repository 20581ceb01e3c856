#include "engine/explain.h"
#include "engine/kick_rules.h"
#include "engine/view.h"
#include "params/read.h"
#include "physics/sph/densest.h"
#include "physics/sph/gas_now.h"
#include "physics/sph/sph.h"
#include "physics/walls/settings.h"

/* In an open box a lonely particle's support stops at this share of the extent. */
static const double largest_open_support = 0.75;

static bool resolve(const ResolveContext *run, Error *error)
{
    kernel_suggest_gradient(run->params);
    return eos_resolve_params(run->params, error);
}

static bool fit(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Hydro *hydro = ((Sph *)self)->scheme.hydro;
    const KernelSettings *kernel = kernel_settings(sim->params);
    const Box *box = &sim->state.box;
    hydro->eos = eos_create(sim->params, &box->scales);
    double support_per_h = hydro->kernel.kappa / box->scales.length;
    double largest = fmin(box_periodic_limit(box), largest_open_support * box_extent(box));
    largest = fmin(largest, kernel->max_h * support_per_h);
    largest = fmin(largest, walls_narrowest_gap(sim->params) / box->scales.length);
    sim->state.support_law = isnan(kernel->h)
                                 ? (SupportLaw){1 / (float)box->dimension, (float)largest}
                                 : (SupportLaw){0, (float)(kernel->h * support_per_h)};
    return true;
}

/* Tells the particle that causes a fault from the neighbors that it drags along. */
static bool blame_hot_gas(void *self, Simulation *sim, Error *error)
{
    const State *state = &sim->state;
    const double *energy = double_column(state, ((Sph *)self)->scheme.hydro->energy, 0);
    const IndexList *gas = active_gas(&sim->active);
    for (size_t k = 0; k < gas->count && error->status == STATUS_OK; k++) {
        size_t i = gas->items[k];
        if (gravest_fault(state->particles.flags[i]) && isfinite(energy[i]) &&
            sqrt(energy[i]) * state->clock.tick > state->particles.support[i])
            fault_blame(sim, i,
                        memory_format("is too hot for the shortest time step there is, by the "
                                      "Courant criterion (its internal energy is %.4g)",
                                      energy[i] * scales_unit(&state->box.scales, 2, 0, -2)),
                        error);
    }
    return error_agree(sim->comm, error);
}

static void set_constants(Plan *plan, Hydro *hydro)
{
    const Params *params = plan->params;
    const HydroSettings *settings = hydro_settings(params);
    hydro->kernel = kernel_create(params);
    hydro->gradient_kernel = kernel_create_for_gradient(params);
    hydro->neighbors = kernel_neighbors(&hydro->kernel, params);
    hydro->tolerance = (float)kernel_settings(params)->tolerance;
    hydro->corrects_grad_h = settings->grad_h;
    hydro->normalization = settings->normalization;
    hydro->viscosity = settings->viscosity;
    hydro->alpha = (float)settings->alpha;
    hydro->beta = (float)settings->beta;
    hydro->courant = (float)settings->courant;
    hydro->courant_criterion = plan_criterion(plan, "Courant");
}

static void plan_fields(Plan *plan, const Scheme *scheme)
{
    Hydro *hydro = scheme->hydro;
    const Params *params = plan->params;
    hydro->energy =
        plan_field(plan, (FieldRow){"energy", .evolution = EVOLUTION_POSITIVE, .rate = "heating",
                                    .words = "internal energy",
                                    .floor = eos_settings(params)->temperature_floor *
                                             eos_energy_per_kelvin(params),
                                    .dataset.name = "InternalEnergy", .is_input = true});
    hydro->density = plan_field(plan, (FieldRow){"density", .evolution = EVOLUTION_PER_VOLUME,
                                                 .dataset.name = "Density",
                                                 .is_input = !scheme->density[ISA_PORTABLE]});
    hydro->summed_density = hydro->density;
    hydro->grad_h = plan_field(plan, (FieldRow){.name = "grad_h"});
    if (!scheme->is_normalized)
        return;
    hydro->partition = plan_field(plan, (FieldRow){.name = "partition"});
    hydro->gradient_factor = plan_field(plan, (FieldRow){.name = "gradient_factor"});
    hydro->gradient_beta = plan_field(plan, (FieldRow){"gradient_beta", .is_vector = true});
}

static Pass pass_of(const Sph *sph, PairKernel *const kernel[ISA_COUNT], Reach reach)
{
    Pass pass = {.constants = sph->scheme.record.constants,
                 .record = &sph->scheme.record,
                 .reach = reach,
                 .spares_record = sph->scheme.spares_record,
                 .lists = reach == REACH_MARGIN ? LISTS_LEAVE : LISTS_TAKE};
    memcpy(pass.pairs, kernel, sizeof pass.pairs);
    return pass;
}

void sph_plan_scheme(Plan *plan, const Scheme *scheme)
{
    Sph *sph = plan_module(plan, &sph_module);
    sph->scheme = *scheme;
    sph->scheme.record.constants = (Constants){scheme->hydro, scheme->constants_size, NULL};
    set_constants(plan, scheme->hydro);
    plan_fields(plan, scheme);
    sph_plan_quantities(plan, scheme->hydro);

    if (scheme->density[ISA_PORTABLE])
        sph->density = pass_of(sph, scheme->density, REACH_MARGIN);
    plan_fetching_task(plan, STAGE_SUPPORTS, "density", sph_find_densities, sph);
    if (scheme->gradients[ISA_PORTABLE])
        plan_pass(plan, STAGE_GRADIENTS, "forces", pass_of(sph, scheme->gradients, REACH_OWN));
    plan_pass(plan, STAGE_FORCES, "forces", pass_of(sph, scheme->forces, REACH_EITHER));

    plan_task(plan, STAGE_FIT, NULL, fit, sph);
    plan_fetching_task(plan, STAGE_START, NULL, sph_find_first_densities, sph);
    plan_fetching_task(plan, STAGE_SYNCHRONIZED, NULL, sph_warn_of_caps, sph);
    plan_task(plan, STAGE_FAULT, NULL, blame_hot_gas, sph);
    densest_plan(plan, scheme->hydro);
}

static void read_thermal_energy(const void *self, const Simulation *sim, const LeafSample *leaf,
                                double *per_mass)
{
    (void)self;
    simulation_read(sim, QUANTITY_INTERNAL_ENERGY, leaf->first, leaf->count, per_mass);
}

static double *read_thermal_energy_on_device(const void *self, const Simulation *sim,
                                             MotionUnits units)
{
    const GasSurvey survey = {*((const Sph *)self)->scheme.hydro, units,
                              simulation_unit(sim, &quantity_table[QUANTITY_INTERNAL_ENERGY])};
    return sim->backend->read_leaves(sim->backend, sum_thermal_energy_device, CONSTANTS(survey), 1);
}

/* The tables of a run have these columns even without gas. */
static void plan_sph(void *self, Plan *plan)
{
    plan_timer(plan, "density");
    plan_timer(plan, "forces");
    plan_total(plan, (Total){"thermal_energy", true, plan->has_gas ? read_thermal_energy : NULL,
                             .self = self, .read_on_device = read_thermal_energy_on_device});
}

const Module sph_module = {.keys = &sph_keys,
                           .resolve = resolve,
                           .check = kernel_check_params,
                           .size = sizeof(Sph),
                           .plan = plan_sph};
