/* What snapshots say about gas. */
#include "engine/view.h"
#include "physics/sph/sph.h"

/* In internal units. */
INLINE double gas_value(const Hydro *hydro, const State *state, Quantity quantity, size_t i)
{
    if (quantity == QUANTITY_SUPPORT_RADIUS)
        return predict_support(state, i, time_asleep(state, i));
    if (quantity == QUANTITY_HEATING_RATE)
        return rate_column(state, hydro->energy, 0)[i];
    double energy = predict_by_rate(state, hydro->energy, 0, i, time_since_update(state, i));
    if (quantity == QUANTITY_INTERNAL_ENERGY && hydro->eos.type == EOS_IDEAL)
        return energy;
    float density =
        shepard_density(state, hydro, i, (float)predict_field(state, hydro->density, 0, i));
    if (quantity == QUANTITY_DENSITY)
        return density;
    if (quantity == QUANTITY_PRESSURE)
        return eos_evaluate(&hydro->eos, density, (float)energy).pressure;
    return eos_internal_energy(&hydro->eos, density, energy);
}

INLINE void read_each(const Hydro *hydro, const State *state, Quantity quantity, size_t first,
                      size_t count, double unit, double *restrict values)
{
    for (size_t k = 0, i = first; k < count; k++, i++)
        values[k] =
            state->particles.type[i] == TYPE_GAS ? gas_value(hydro, state, quantity, i) * unit : 0;
}

static void read_gas(const void *self, const Simulation *sim, Quantity quantity, size_t first,
                     size_t count, double *values)
{
    double unit = quantity == QUANTITY_TEMPERATURE
                      ? simulation_unit(sim, &quantity_table[QUANTITY_INTERNAL_ENERGY]) /
                            eos_energy_per_kelvin(sim->params)
                      : simulation_unit(sim, &quantity_table[quantity]);
    /* Each row of statistics reads this one, so it gets a loop without the others' branches. */
    if (quantity == QUANTITY_INTERNAL_ENERGY)
        read_each(self, &sim->state, QUANTITY_INTERNAL_ENERGY, first, count, unit, values);
    else
        read_each(self, &sim->state, quantity, first, count, unit, values);
}

void sph_plan_quantities(Plan *plan, const Hydro *hydro)
{
    plan_quantity(plan, QUANTITY_INTERNAL_ENERGY, read_gas, hydro);
    plan_quantity(plan, QUANTITY_DENSITY, read_gas, hydro);
    plan_quantity(plan, QUANTITY_SUPPORT_RADIUS, read_gas, hydro);
    plan_quantity(plan, QUANTITY_PRESSURE, read_gas, hydro);
    EosType type = eos_settings(plan->params)->type;
    if (type == EOS_IDEAL)
        plan_quantity(plan, QUANTITY_HEATING_RATE, read_gas, hydro);
    if (!eos_is_liquid(type))
        plan_quantity(plan, QUANTITY_TEMPERATURE, read_gas, hydro);
}
