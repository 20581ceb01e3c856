#include "physics/diagnostics/module.h"

#include "particles/box_fit.h"
#include "physics/sph/sph.h"
#include "physics/walls/settings.h"

typedef struct {
    bool enabled;
} DiagnosticSettings;

#define SETTING(key, member, kind) PARAM_ROW(DiagnosticSettings, key, member, kind)

static const ParamRow rows[] = {
    {SETTING("output.kernel_diagnostics", enabled, FLAG), .fallback = "false", .is_fixed = true,
     .help = "Add the partition of unity, neighbor counts and momentum drift to the outputs."},
};

static const ParamTable keys = {rows, COUNT_OF(rows), sizeof(DiagnosticSettings)};

typedef struct {
    Diagnostics constants;
    const Record *of_lopsided;
    KernelStatistics statistics;
    double first_momenta[4];
    bool has_warned;
} Self;

extern const Module diagnostics_module;

bool diagnostics_are_enabled(const Params *params)
{
    return ((const DiagnosticSettings *)params_settings(params, &keys))->enabled;
}

const KernelStatistics *diagnostics_statistics(const Simulation *sim)
{
    return &((const Self *)plan_module(&sim->plan, &diagnostics_module))->statistics;
}

static void measure_gas(Self *self, Simulation *sim)
{
    const Scheme *scheme = &sph_of(&sim->plan)->scheme;
    self->constants.hydro = *scheme->hydro;
    self->constants.walls = box_faces(&sim->state.box, sim->params, ALL_WALLS);
    IndexList gas = {0};
    for (uint32_t i = 0; i < sim->state.particles.count; i++)
        if (sim->state.particles.type[i] == TYPE_GAS)
            LIST_APPEND(&gas, i);
    /* The tree does not yet know the steps that have just ended. */
    rebuild_tree(sim);
    launch_on(sim,
              &(Pass){.pairs = KERNEL(diagnostics_sum),
                      .constants = CONSTANTS(self->constants),
                      .record = &scheme->record},
              &gas);
    launch_on(sim,
              &(Pass){.pairs = KERNEL(diagnostics_find_surface),
                      .constants = CONSTANTS(self->constants),
                      .record = self->of_lopsided},
              &gas);
    LIST_FREE(&gas);
}

static bool measure(void *module, Simulation *sim, Error *error)
{
    (void)error;
    Self *self = module;
    if (sim->plan.has_gas)
        measure_gas(self, sim);
    self->statistics = kernel_statistics_measure(sim, &self->constants, self->first_momenta);
    self->has_warned = self->has_warned || kernel_statistics_warn(sim, &self->statistics);
    return true;
}

static Field measured(Plan *plan, Quantity quantity)
{
    const char *name = quantity_table[quantity].name;
    return plan_field(
        plan, (FieldRow){name, .is_scratch = true, .dataset.name = name, .is_measured = true});
}

static void plan_diagnostics(void *module, Plan *plan)
{
    Self *self = module;
    plan_saved(plan, "history.first_momenta", self->first_momenta, COUNT_OF(self->first_momenta));
    if (!diagnostics_are_enabled(plan->params))
        return;
    plan_task(plan, STAGE_MEASURE, NULL, measure, self);
    kernel_statistics_plan(plan, &self->statistics);
    if (!plan->has_gas)
        return;
    Diagnostics *found = &self->constants;
    found->partition = measured(plan, QUANTITY_PARTITION);
    found->gradient = measured(plan, QUANTITY_UNIT_GRADIENT);
    found->neighbors = measured(plan, QUANTITY_NEIGHBORS);
    found->expected = measured(plan, QUANTITY_EXPECTED_NEIGHBORS);
    found->region = measured(plan, QUANTITY_REGION);
    found->lopsided = plan_field(plan, (FieldRow){"lopsided", .is_scratch = true});
    self->of_lopsided = plan_record(plan, &found->lopsided, 1);
}

const Module diagnostics_module = {.keys = &keys, .size = sizeof(Self), .plan = plan_diagnostics};
