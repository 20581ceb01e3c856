#include "physics/cooling/module.h"

#include "physics/cooling/beta.h"
#include "physics/cooling/radiative_run.h"
#include "physics/cooling/settings.h"
#include "physics/disk/module.h"
#include "physics/sph/sph.h"

typedef struct {
    Field radiated;
    BetaCooling beta;
    RadiativeRun radiative;
} Cooling;

extern const Module cooling_module;

/* A sleeper's thermal energy is predicted, and so is what it has radiated since its update. */
static double radiated_asleep(const Radiative *cooling, const State *state, size_t i)
{
    const Field energy = cooling->hydro.energy;
    if (!cooling->work.column || state->particles.type[i] != TYPE_GAS)
        return 0;
    double elapsed = time_since_update(state, i);
    return ((double_column(state, energy, 0)[i] - predict_by_rate(state, energy, 0, i, elapsed)) +
            float_column(state, cooling->work, 0)[i] * elapsed) /
           (state->frame.scale * state->frame.scale);
}

static void read_radiated(const void *self, const Simulation *sim, const LeafSample *leaf,
                          double *per_mass)
{
    const Cooling *cooling = self;
    const double *radiated = double_column(&sim->state, cooling->radiated, 0);
    double unit = scales_unit(&sim->state.box.scales, 2, 0, -2);
    for (size_t k = 0, i = leaf->first; k < leaf->count; k++, i++)
        per_mass[k] =
            unit * (radiated[i] + radiated_asleep(&cooling->radiative.constants, &sim->state, i));
}

Field cooling_plan_radiated(Plan *plan)
{
    Cooling *cooling = plan_module(plan, &cooling_module);
    if (!cooling->radiated.column) {
        cooling->radiated = plan_field(plan, (FieldRow){"radiated", .type = FIELD_DOUBLE});
        plan_total(plan, (Total){"radiated_energy", .read = read_radiated, .self = cooling,
                                 .is_record = true});
    }
    return cooling->radiated;
}

Metallicity cooling_metallicity(const Plan *plan)
{
    const char *scalar = cooling_metals_scalar(plan->params);
    if (!scalar)
        return (Metallicity){.factor = cooling_uniform_metallicity(plan->params)};
    char *name = memory_format("scalar_%s", scalar);
    Field field = plan_find_field(plan, name);
    free(name);
    return (Metallicity){field, 1 / SOLAR_METALLICITY};
}

static bool cool_in_orbits(void *self, Simulation *sim, Error *error)
{
    (void)error;
    BetaCooling *cooling = self;
    cooling->time_unit = scales_unit(&sim->state.box.scales, 0, 0, 1);
    disk_find_centers(sim, &cooling->centers);
    launch(
        sim,
        &(Pass){.each = KERNEL(cool_by_beta), .constants = CONSTANTS(*cooling), .only_gas = true});
    return true;
}

static void plan_beta(BetaCooling *cooling, Plan *plan)
{
    cooling->beta = cooling_settings(plan->params)->beta;
    cooling->energy = sph_of(plan)->scheme.hydro->energy;
    cooling->radiated = cooling_plan_radiated(plan);
    plan_fetching_task(plan, STAGE_GRADIENTS, "cooling", cool_in_orbits, cooling);
}

static void plan_cooling(void *self, Plan *plan)
{
    if (plan->has_gas && cooling_is_radiative(plan->params))
        radiative_plan(&((Cooling *)self)->radiative, plan, cooling_metallicity(plan),
                       cooling_plan_radiated(plan));
    else if (plan->has_gas && cooling_settings(plan->params)->type == COOLING_BETA)
        plan_beta(&((Cooling *)self)->beta, plan);
}

const Module cooling_module = {.keys = &cooling_keys,
                               .resolve = cooling_resolve,
                               .prepare = cooling_prepare,
                               .size = sizeof(Cooling),
                               .plan = plan_cooling};
