/* Ideal magnetohydrodynamics. The gas schemes add up its terms; see physics/mhd/terms.h. */
#include "physics/mhd/module.h"

#include "engine/view.h"
#include "physics/mhd/gas_field.h"
#include "physics/mhd/monitor.h"
#include "physics/mhd/walls.h"
#include "physics/sph/sph.h"

static bool prepare(MPI_Comm comm, Params *params, ParticleSet *set, Error *error)
{
    (void)error;
    if (mhd_settings(params)->enabled && particle_set_dataset(set, MAGNETIC_FIELD))
        magnetic_walls_suggest(comm, params, set);
    return true;
}

static bool fit(void *self, Simulation *sim, Error *error)
{
    (void)error;
    MagnetizedGas *mhd = self;
    mhd->unit = sqrt(mhd_permeability(sim->params) *
                     simulation_unit(sim, &quantity_table[QUANTITY_PRESSURE]));
    mhd->magnetic->walls = magnetic_walls(sim->params);
    return true;
}

static bool resume(void *self, Simulation *sim, Error *error)
{
    (void)error;
    ((MagnetizedGas *)self)->magnetic->has_densities = true;
    sim->backend->invalidate(sim->backend, NULL);
    return true;
}

static bool divide_by_densities(void *self, Simulation *sim, Error *error)
{
    const MagnetizedGas *mhd = self;
    const State *state = &sim->state;
    const float *density = float_column(state, mhd->hydro->density, 0);
    for (size_t i = 0; i < state->particles.count; i++)
        for (int axis = 0; axis < 3 && state->particles.type[i] == TYPE_GAS; axis++)
            double_column(state, mhd->magnetic->per_density, axis)[i] /= mhd->unit * density[i];
    return resume(self, sim, error);
}

static void read_field(const void *self, const Simulation *sim, size_t first, size_t count,
                       double *values)
{
    const MagnetizedGas *mhd = self;
    for (size_t i = first; i < first + count; i++) {
        GasField gas = gas_field(mhd, &sim->state, i);
        for (int axis = 0; axis < 3; axis++)
            *values++ = gas.field[axis] * mhd->unit;
    }
}

static void read_energy(const void *self, const Simulation *sim, const LeafSample *leaf,
                        double *per_mass)
{
    const MagnetizedGas *mhd = self;
    double unit = simulation_unit(sim, &quantity_table[QUANTITY_INTERNAL_ENERGY]);
    for (size_t k = 0; k < leaf->count; k++) {
        GasField gas = gas_field(mhd, &sim->state, leaf->first + k);
        per_mass[k] = gas.density > 0 ? unit * gas.squared / (2 * gas.density) : 0;
    }
}

static void plan_fields(MagnetizedGas *mhd, Plan *plan)
{
    Magnetic *magnetic = mhd->magnetic;
    magnetic->per_density =
        plan_field(plan, (FieldRow){"field_per_density", .is_vector = true,
                                    .evolution = EVOLUTION_BY_RATE, .rate = "induction",
                                    .words = "magnetic field", .dataset = MAGNETIC_FIELD_ROW,
                                    .is_input = true, .read = read_field, .self = mhd});
    magnetic->cleaning =
        plan_field(plan, (FieldRow){"cleaning", .evolution = EVOLUTION_BY_RATE,
                                    .rate = "cleaning_rate", .words = "cleaning of the field"});
    magnetic->signal_speed = plan_field(plan, (FieldRow){.name = "signal_speed"});
    magnetic->roughness = plan_field(plan, (FieldRow){.name = "field_roughness"});
    magnetic->widening = plan_field(plan, (FieldRow){.name = "widening_speed"});
    magnetic->variation = plan_field(plan, (FieldRow){"field_variation", .is_scratch = true});
    magnetic->divergence = plan_field(
        plan, (FieldRow){"field_divergence", .dataset = {"MagneticDivergence", .gas_only = true}});
}

static void plan_mhd(void *self, Plan *plan)
{
    MagnetizedGas *mhd = self;
    if (!mhd->magnetic)
        return;
    mhd->hydro = sph_of(plan)->scheme.hydro;
    plan_fields(mhd, plan);
    mhd->magnetic->criterion = plan_criterion(plan, "artificial resistivity");
    plan_task(plan, STAGE_FIT, NULL, fit, mhd);
    plan_task(plan, STAGE_START, NULL, divide_by_densities, mhd);
    plan_task(plan, STAGE_RESUME, NULL, resume, mhd);
    plan_total(plan,
               (Total){"magnetic_energy", .is_energy = true, .read = read_energy, .self = mhd});
    monitor_plan(plan, mhd);
}

const Module mhd_module = {.keys = &mhd_keys,
                           .resolve = mhd_resolve,
                           .prepare = prepare,
                           .size = sizeof(MagnetizedGas),
                           .plan = plan_mhd};

bool mhd_attach(Plan *plan, Magnetic *magnetic)
{
    MagnetizedGas *mhd = plan_module(plan, &mhd_module);
    mhd->magnetic = mhd_settings(plan->params)->enabled ? magnetic : NULL;
    return mhd->magnetic;
}

const Magnetic *mhd_constants(const Plan *plan)
{
    return ((const MagnetizedGas *)plan_module(plan, &mhd_module))->magnetic;
}
