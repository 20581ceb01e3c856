/* What snapshots say about gas. */
#include "engine/view.h"
#include "physics/sph/gas_now.h"
#include "physics/sph/sph.h"

/* In internal units. */
static double gas_value(const Hydro *hydro, const State *state, Quantity quantity, size_t i)
{
    if (quantity == QUANTITY_SUPPORT_RADIUS)
        return predict_support(state, i, time_asleep(state, i));
    if (quantity == QUANTITY_HEATING_RATE)
        return rate_column(state, hydro->energy, 0)[i];
    if (quantity == QUANTITY_PRESSURE)
        return eos_evaluate(&hydro->eos, density_now(state, hydro, i),
                            (float)energy_now(state, hydro, i))
            .pressure;
    return internal_energy_now(state, hydro, i);
}

/* NULL if the quantity has none. */
static GasReader *vector_loop(const Hydro *hydro, Quantity quantity, Isa isa)
{
    static GasReader *const energies[ISA_COUNT] = KERNEL(read_energies);
    static GasReader *const densities[ISA_COUNT] = KERNEL(read_densities);
    if (quantity == QUANTITY_INTERNAL_ENERGY && hydro->eos.type == EOS_IDEAL)
        return energies[isa];
    return quantity == QUANTITY_DENSITY ? densities[isa] : NULL;
}

static void read_gas(const void *self, const Simulation *sim, Quantity quantity, size_t first,
                     size_t count, double *values)
{
    double unit = quantity == QUANTITY_TEMPERATURE
                      ? simulation_unit(sim, &quantity_table[QUANTITY_INTERNAL_ENERGY]) /
                            eos_energy_per_kelvin(sim->params)
                      : simulation_unit(sim, &quantity_table[quantity]);
    GasReader *read = vector_loop(self, quantity, sim->isa);
    if (read)
        read(&sim->state, self, first, count, unit, values);
    const uint8_t *type = sim->state.particles.type + first;
    for (size_t k = 0; k < count; k++)
        if (type[k] != TYPE_GAS)
            values[k] = 0;
        else if (!read)
            values[k] = gas_value(self, &sim->state, quantity, first + k) * unit;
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
