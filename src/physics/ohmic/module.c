/* Ohmic resistivity: dB/dt = -curl(eta curl B), beside the passes of any gas scheme. */
#include "physics/mhd/module.h"
#include "engine/explain.h"
#include "physics/ohmic/ohmic.h"
#include "physics/ohmic/settings.h"
#include "physics/sph/sph.h"

typedef struct {
    Ohmic constants;
    Record record;
} OhmicRun;

static bool fit(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Ohmic *ohmic = self;
    const Scales *scales = &sim->state.box.scales;
    double fixed_step = sim->params->time.fixed_step;
    ohmic->walls = mhd_constants(&sim->plan)->walls;
    ohmic->law = ohmic_law(sim->params, scales);
    ohmic->fixed_step = isnan(fixed_step) ? 0 : (float)(fixed_step / scales_unit(scales, 0, 0, 1));
    return true;
}

static bool refuse_long_step(void *self, Simulation *sim, Error *error)
{
    (void)self;
    IndexList flagged = select_flagged(sim, active_gas(&sim->active), FLAG_UNSTABLE);
    bool is_unstable = exchange_any(&sim->domain.exchange, flagged.count > 0);
    LIST_FREE(&flagged);
    if (!is_unstable)
        return true;
    char *need = shortest_step_explain(sim);
    error_set(error, STATUS_FAILED,
              "at time %.4g, time.fixed_step is too long for the resistivity: %s", sim->state.time,
              need);
    free(need);
    return false;
}

static void plan_ohmic(void *self, Plan *plan)
{
    const Magnetic *magnetic = mhd_constants(plan);
    if (!magnetic || !ohmic_is_on(plan->params))
        return;
    OhmicRun *run = self;
    const Hydro *hydro = sph_of(plan)->scheme.hydro;
    run->constants = (Ohmic){
        .per_density = magnetic->per_density,
        .density = hydro->density,
        .energy = eos_settings(plan->params)->type == EOS_IDEAL ? hydro->energy : (Field){0},
        .response =
            plan_field(plan, (FieldRow){"ohmic_response", .components = RESPONSE_COMPONENTS}),
        .kernel = hydro->gradient_kernel,
        .criterion = plan_criterion(plan, "resistivity")};
    const Constants constants = CONSTANTS(run->constants);
    run->record = (Record){OHMIC_FLOATS, KERNEL(ohmic_pack), KERNEL(ohmic_mirror), constants};

    plan_task(plan, STAGE_FIT, NULL, fit, &run->constants);
    plan_pass(plan, STAGE_FORCES, "resistivity",
              (Pass){.pairs = KERNEL(ohmic_find_currents),
                     .constants = constants,
                     .record = &run->record,
                     .reach = REACH_OWN});
    plan_pass(plan, STAGE_FORCES, "resistivity",
              (Pass){.pairs = KERNEL(ohmic_diffuse),
                     .constants = constants,
                     .record = &run->record,
                     .reach = REACH_EITHER});
    if (!isnan(plan->params->time.fixed_step))
        plan_fetching_task(plan, STAGE_FORCES, "resistivity", refuse_long_step, NULL);
}

const Module ohmic_module = {
    .keys = &ohmic_keys, .resolve = ohmic_resolve, .size = sizeof(OhmicRun), .plan = plan_ohmic};
