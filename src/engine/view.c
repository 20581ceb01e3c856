#include "engine/view.h"

#include "physics/gravity/external.h"
#include "setup/setup.h"

/* In internal units. */
static double gas_value(const Simulation *sim, Quantity quantity, size_t i)
{
    const State *state = &sim->state;
    const Particles *particles = &state->particles;
    double energy = predict_energy(state, i, time_since_update(state, i));
    float density = predict_density(particles, i, time_since_density(state, i));
    density = shepard_density(particles, i, density);
    switch (quantity) {
    case QUANTITY_DENSITY:
        return density;
    case QUANTITY_SUPPORT_RADIUS:
        return predict_support(state, i, time_since_density(state, i));
    case QUANTITY_PRESSURE:
        return eos_evaluate(&sim->hydro.eos, density, (float)energy).pressure;
    case QUANTITY_HEATING_RATE:
        return particles->heating[i];
    case QUANTITY_PARTITION:
        return sim->diagnostics.partition[i];
    case QUANTITY_UNIT_GRADIENT:
        return sim->diagnostics.gradient[i];
    case QUANTITY_NEIGHBORS:
        return sim->diagnostics.neighbors[i];
    case QUANTITY_EXPECTED_NEIGHBORS:
        return sim->diagnostics.expected[i];
    case QUANTITY_REGION:
        return sim->diagnostics.region[i];
    default:
        return eos_internal_energy(&sim->hydro.eos, density, energy);
    }
}

/* What turns an internal value into the user's. */
static double unit_of(const Simulation *sim, Quantity quantity)
{
    const Scales *scales = &sim->state.box.scales;
    if (quantity == QUANTITY_TEMPERATURE)
        return scales_unit(scales, 2, 0, -2) / setup_energy_per_kelvin(sim->params);
    const QuantityRow *row = &quantity_table[quantity];
    bool per_volume = quantity == QUANTITY_DENSITY || quantity == QUANTITY_PRESSURE;
    int length = row->length + (per_volume ? 3 - sim->header.dimension : 0);
    return scales_unit(scales, length, row->mass, row->time);
}

static void read_vectors(const Simulation *sim, Quantity quantity, size_t first, size_t count,
                         double *restrict vectors)
{
    const State *state = &sim->state;
    const Particles *particles = &state->particles;
    const Box *box = &state->box;
    double unit = unit_of(sim, quantity), time = simulation_time(sim);
    for (int axis = 0; axis < 3; axis++) {
        double resolution = box_resolution(box, axis), *value = vectors + axis;
        for (size_t i = first; i < first + count; i++, value += 3) {
            double elapsed = time_since_update(state, i);
            if (quantity == QUANTITY_POSITION)
                *value = box_decode(
                    box, axis, predict_position(particles, axis, i, elapsed, resolution), time);
            else if (quantity == QUANTITY_VELOCITY)
                *value = predict_velocity(particles, axis, i, elapsed) * unit + box->drift[axis];
            else
                *value = particles->acceleration[axis][i] * unit;
        }
    }
}

static double potential_of(const Simulation *sim, size_t i)
{
    double position[3];
    read_vectors(sim, QUANTITY_POSITION, i, 1, position);
    return external_potential(sim->params, &sim->state.box, position) +
           self_gravity_potential(&sim->state, i);
}

static void read_quantity(const void *holder, Quantity quantity, size_t first, size_t count,
                          double *values)
{
    const Simulation *sim = holder;
    const Particles *particles = &sim->state.particles;
    if (quantity_table[quantity].components == 3) {
        read_vectors(sim, quantity, first, count, values);
        return;
    }
    double unit = unit_of(sim, quantity);
    for (size_t k = 0, i = first; k < count; k++, i++) {
        if (quantity == QUANTITY_MASS)
            values[k] = particles->mass[i] * unit;
        else if (quantity == QUANTITY_POTENTIAL)
            values[k] = potential_of(sim, i);
        else if (quantity == QUANTITY_TIME_STEP)
            values[k] = particles->step_limit[i] * unit;
        else
            values[k] = particles->type[i] == TYPE_GAS ? gas_value(sim, quantity, i) * unit : 0;
    }
}

QuantitySet simulation_quantities(const Simulation *sim)
{
    QuantitySet quantities = 0;
    for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        if (simulation_has_gas(sim) || !quantity_table[quantity].gas_only)
            quantities |= QUANTITY_BIT(quantity);
    if (!sim->params->gravity.self && sim->params->gravity.external.count == 0)
        quantities &= ~QUANTITY_BIT(QUANTITY_POTENTIAL);
    if (sim->params->eos.type != EOS_IDEAL)
        quantities &= ~QUANTITY_BIT(QUANTITY_HEATING_RATE);
    if (eos_is_liquid(sim->params->eos.type))
        quantities &= ~QUANTITY_BIT(QUANTITY_TEMPERATURE);
    if (!sim->params->output.kernel_diagnostics)
        quantities &= ~DIAGNOSTIC_QUANTITIES;
    return quantities;
}

ParticleView simulation_view(const Simulation *sim)
{
    const Particles *particles = &sim->state.particles;
    QuantitySet unmeasured = sim->diagnostics.partition ? 0 : DIAGNOSTIC_QUANTITIES;
    return (ParticleView){.count = particles->count,
                          .id = particles->id,
                          .type = particles->type,
                          .spans = sim->domain.spans.items,
                          .span_count = sim->domain.spans.count,
                          .available = simulation_quantities(sim) & ~unmeasured,
                          .read = read_quantity,
                          .holder = sim};
}
