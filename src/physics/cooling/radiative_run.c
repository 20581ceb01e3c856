#include "physics/cooling/radiative_run.h"

#include "engine/view.h"
#include "physics/cooling/settings.h"
#include "physics/cooling/tabulate.h"
#include "physics/cooling/temperature.h"
#include "physics/sph/sph.h"

/* The internal units stay when the box grows. */
static bool fit(void *self, Simulation *sim, Error *error)
{
    (void)error;
    RadiativeRun *cooling = self;
    if (cooling->constants.curve.floor == 0)
        cooling->temperatures = cooling_tabulate(sim, &cooling->constants);
    return true;
}

static bool note_start(void *self, Simulation *sim, Error *error)
{
    (void)sim, (void)error;
    ((RadiativeRun *)self)->is_at_start = true;
    return true;
}

static void list_tables(const void *constants, ConstantArray arrays[MOST_CONSTANT_ARRAYS])
{
    const Curve *curve = &((const Radiative *)constants)->curve;
    const TownsendTable *table = &((const Radiative *)constants)->table;
    const size_t cells = (size_t)(curve->last_cell - curve->first_cell) + 1;
    arrays[0] = (ConstantArray){&curve->nodes, (cells + 1) * sizeof *curve->nodes};
    arrays[1] = (ConstantArray){&table->rows, table->count * sizeof *table->rows};
    arrays[2] = (ConstantArray){&table->row_at_cell, cells * sizeof *table->row_at_cell};
}

/* All gas takes the shortest first step, because the neighbors of hot gas are pushed too. */
static bool shorten_first_step(void *self, Simulation *sim, Error *error)
{
    (void)error;
    RadiativeRun *cooling = self;
    if (!cooling->is_at_start)
        return true;
    cooling->is_at_start = false;
    launch(sim, &(Pass){.each = KERNEL(limit_first_step),
                        .constants = CONSTANTS_WITH_ARRAYS(cooling->constants, list_tables),
                        .only_gas = true});
    fetch_all(sim, TO_CHANGE);
    const Particles *particles = &sim->state.particles;
    const IndexList *gas = active_gas(&sim->active);
    int criterion = cooling->constants.first_step_criterion;
    double step = INFINITY;
    for (size_t k = 0; k < gas->count; k++)
        if (particles->criterion[gas->items[k]] == criterion)
            step = fmin(step, particles->step_limit[gas->items[k]]);
    step = comm_min(sim->comm, step);
    for (size_t k = 0; k < gas->count; k++)
        limit_step(particles, gas->items[k], (float)step, criterion);
    return true;
}

/* Linear in the energy between the nodes, and proportional to it below them. */
static void read_temperature(const void *self, const Simulation *sim, Quantity quantity,
                             size_t first, size_t count, double *values)
{
    (void)quantity;
    const RadiativeRun *cooling = self;
    const Curve *curve = &cooling->constants.curve;
    double unit = scales_unit(&sim->state.box.scales, 2, 0, -2);
    simulation_read(sim, QUANTITY_INTERNAL_ENERGY, first, count, values);
    for (size_t k = 0; k < count; k++) {
        double energy = values[k] / unit;
        int64_t cell = MIN(MAX(cell_of_energy(energy), curve->first_cell), curve->last_cell);
        const double *t = &cooling->temperatures[cell - curve->first_cell];
        double low = energy_at_cell(cell), high = energy_at_cell(cell + 1);
        values[k] = energy < low ? t[0] * (energy / low)
                                 : t[0] + (t[1] - t[0]) * ((energy - low) / (high - low));
    }
}

void radiative_plan(RadiativeRun *self, Plan *plan, Metallicity metals, Field radiated)
{
    Radiative *cooling = &self->constants;
    cooling->hydro = *sph_of(plan)->scheme.hydro;
    cooling->metals = metals;
    cooling->work = plan_field(plan, (FieldRow){.name = "flow_heating"});
    cooling->radiated = radiated;
    PlannedField *energy = &plan->fields.items[cooling->hydro.energy.index];
    energy->floor = gas_energy_at(plan->params, eos_settings(plan->params)->temperature_floor);
    /* The forecast may fall that far, and only its rounding has to be kept from zero. */
    energy->least_share = 0x1p-20;
    if (cooling_ionizes(plan->params))
        plan_quantity(plan, QUANTITY_TEMPERATURE, read_temperature, self);
    plan_task(plan, STAGE_FIT, NULL, fit, self);
    plan_pass(plan, STAGE_BEGUN, "cooling",
              (Pass){.each = KERNEL(forecast_cooling),
                     .constants = CONSTANTS_WITH_ARRAYS(*cooling, list_tables),
                     .only_gas = true});
    plan_pass(plan, STAGE_FORCES, "cooling",
              (Pass){.each = KERNEL(finish_cooling),
                     .constants = CONSTANTS_WITH_ARRAYS(*cooling, list_tables),
                     .only_gas = true});
    cooling->first_step_criterion = plan_criterion(plan, "cooling");
    plan_task(plan, STAGE_START, NULL, note_start, self);
    plan_fetching_task(plan, STAGE_FORCES, "cooling", shorten_first_step, self);
}
