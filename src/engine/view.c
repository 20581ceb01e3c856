#include "engine/view.h"

#include "engine/fetch.h"

static const QuantitySet OWN_QUANTITIES =
    QUANTITY_BIT(QUANTITY_POSITION) | QUANTITY_BIT(QUANTITY_VELOCITY) |
    QUANTITY_BIT(QUANTITY_ACCELERATION) | QUANTITY_BIT(QUANTITY_MASS) |
    QUANTITY_BIT(QUANTITY_TIME_STEP);

double simulation_unit(const Simulation *sim, const QuantityRow *row)
{
    int length = length_exponent(row, sim->header.dimension);
    double unit = scales_unit(&sim->state.box.scales, length, row->mass, row->time);
    int power = row->length + 2 * row->time - comoving_power(row);
    for (int done = 0; done < abs(power); done++)
        unit = power > 0 ? unit * sim->state.frame.scale : unit / sim->state.frame.scale;
    return unit;
}

/* Inlined, so that each quantity gets a loop of its own. */
INLINE void read_vectors(const Simulation *sim, Quantity quantity, size_t first, size_t count,
                         double *restrict vectors)
{
    const State *state = &sim->state;
    const Particles *particles = &state->particles;
    const Box box = state->box;
    double unit = simulation_unit(sim, &quantity_table[quantity]), time = simulation_time(sim);
    for (int axis = 0; axis < 3; axis++) {
        double resolution = box_resolution(&box, axis), *value = vectors + axis;
        const AxisDecoder decoder = box_decoder(&box, axis, time);
        const float *slow = state->slow.acceleration.column && !stepping_is_global(sim->params)
                                ? float_column(state, state->slow.acceleration, axis)
                                : NULL;
        for (size_t i = first; i < first + count; i++, value += 3) {
            double elapsed = time_since_update(state, i);
            if (quantity == QUANTITY_POSITION)
                *value = axis_decode(&decoder,
                                     predict_position(particles, axis, i, elapsed, resolution));
            else if (quantity == QUANTITY_VELOCITY)
                *value = predict_smooth_velocity(state, axis, i, elapsed) * unit + box.drift[axis];
            else
                *value = (particles->acceleration[axis][i] + (slow ? slow[i] : 0)) * unit;
        }
    }
}

static void read_field(const Simulation *sim, const QuantityRow *row, Field field, size_t first,
                       size_t count, double *values)
{
    double unit = simulation_unit(sim, row);
    for (size_t i = first; i < first + count; i++)
        for (int k = 0; k < field.components; k++)
            *values++ = type_has_dataset(sim->state.particles.type[i], row)
                            ? predict_field(&sim->state, field, k, i) * unit
                            : 0;
}

void simulation_read(const Simulation *sim, Quantity quantity, size_t first, size_t count,
                     double *values)
{
    const QuantityRow *row = &quantity_table[quantity];
    const Particles *particles = &sim->state.particles;
    const Dataset *dataset = &sim->plan.of_quantity[quantity];
    if (dataset->read) {
        dataset->read(dataset->self, sim, quantity, first, count, values);
    } else if (dataset->field.column) {
        read_field(sim, row, dataset->field, first, count, values);
    } else if (quantity == QUANTITY_POSITION) {
        read_vectors(sim, QUANTITY_POSITION, first, count, values);
    } else if (quantity == QUANTITY_VELOCITY) {
        read_vectors(sim, QUANTITY_VELOCITY, first, count, values);
    } else if (quantity == QUANTITY_ACCELERATION) {
        read_vectors(sim, QUANTITY_ACCELERATION, first, count, values);
    } else {
        const float *column = quantity == QUANTITY_MASS ? particles->mass : particles->step_limit;
        double unit = simulation_unit(sim, row);
        for (size_t k = 0; k < count; k++)
            values[k] = column[first + k] * unit;
    }
}

/* Fills in the values of the bodies. Returns how many others come before them. */
static size_t read_bodies(const Simulation *sim, const QuantityRow *row, const Dataset *dataset,
                          size_t first, size_t count, double *values)
{
    size_t others = sim->state.particles.count, components = (size_t)row->components;
    size_t before = first < others ? MIN(count, others - first) : 0;
    memset(values + before * components, 0, (count - before) * components * sizeof *values);
    for (size_t i = first + before; dataset->in_body && i < first + count; i++)
        memcpy(values + (i - first) * components,
               (const char *)simulation_body(sim, i - others) + dataset->in_body,
               components * sizeof *values);
    return before;
}

static void read_quantity(const void *holder, Quantity quantity, size_t first, size_t count,
                          double *values)
{
    const Simulation *sim = holder;
    count = read_bodies(sim, &quantity_table[quantity], &sim->plan.of_quantity[quantity], first,
                        count, values);
    simulation_read(sim, quantity, first, count, values);
}

static void read_extra(const void *holder, size_t extra, size_t first, size_t count, double *values)
{
    const Plan *plan = &((const Simulation *)holder)->plan;
    const Dataset *dataset = &plan->of_extra[extra];
    count = read_bodies(holder, &plan->extras.rows[extra], dataset, first, count, values);
    if (dataset->read_extra)
        dataset->read_extra(dataset->self, holder, first, count, values);
    else
        read_field(holder, &plan->extras.rows[extra], dataset->field, first, count, values);
}

QuantitySet simulation_quantities(const Simulation *sim)
{
    return OWN_QUANTITIES | sim->plan.quantities;
}

ParticleView simulation_view(const Simulation *sim)
{
    QuantitySet available = simulation_quantities(sim);
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if (sim->plan.of_quantity[q].is_measured && !sim->is_measured)
            available &= ~QUANTITY_BIT(q);
    fetch_all(sim, TO_READ);
    const Particles *particles = &sim->state.particles;
    /* The first rank shows the bodies, after all other particles. */
    Rows bodies =
        sim->plan.bodies.rows && comm_rank(sim->comm) == 0 ? *sim->plan.bodies.rows : (Rows){0};
    Rows *spans = sim->view_spans;
    spans->count = 0;
    for (size_t k = 0; k < sim->domain.spans.count; k++)
        *(Span *)rows_append(spans) = sim->domain.spans.items[k];
    if (bodies.count > 0)
        *(Span *)rows_append(spans) = (Span){sim->domain.total, (int64_t)bodies.count};
    return (ParticleView){.count = particles->count + bodies.count,
                          .bodies = bodies,
                          .body_type = (uint8_t)sim->plan.bodies.type,
                          .id = particles->id,
                          .type = particles->type,
                          .spans = spans->items,
                          .span_count = spans->count,
                          .available = available,
                          .read = read_quantity,
                          .extras = &sim->plan.extras,
                          .read_extra = read_extra,
                          .holder = sim};
}
