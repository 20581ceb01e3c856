#include "problems/hlld.h"

#include "base/geometry.h"
#include "base/memory.h"

/* A fast wave this close to the Alfven wave leaves the transverse components as they are. */
static const double DEGENERACY = 1e-8;

static double total_pressure(const MhdState *state)
{
    return state->pressure + vector_dot(state->field, state->field) / 2;
}

static double ordered_energy(const MhdState *state)
{
    return (state->density * vector_dot(state->velocity, state->velocity) +
            vector_dot(state->field, state->field)) /
           2;
}

static Conserved with_energy(const MhdState *state, double energy)
{
    Conserved amounts = {.mass = state->density, .energy = energy, .cleaning = state->cleaning};
    for (int axis = 0; axis < 3; axis++) {
        amounts.momentum[axis] = state->density * state->velocity[axis];
        amounts.field[axis] = state->field[axis];
    }
    return amounts;
}

Conserved mhd_conserved(const MhdState *state, double gamma)
{
    return with_energy(state, state->pressure / (gamma - 1) + ordered_energy(state));
}

MhdState mhd_primitive(const Conserved *amounts, double gamma)
{
    MhdState state = {.density = amounts->mass, .cleaning = amounts->cleaning};
    for (int axis = 0; axis < 3; axis++) {
        state.velocity[axis] = amounts->momentum[axis] / amounts->mass;
        state.field[axis] = amounts->field[axis];
    }
    state.pressure = (gamma - 1) * (amounts->energy - ordered_energy(&state));
    return state;
}

double mhd_fast_speed(const MhdState *state, double gamma)
{
    const double *b = state->field;
    double gas = gamma * state->pressure, field = vector_dot(b, b);
    double root = sqrt((gas - field) * (gas - field) + 4 * gas * (b[1] * b[1] + b[2] * b[2]));
    return sqrt((gas + field + root) / (2 * state->density));
}

/* Gas between two waves. Its pressure is the total one, from which the energy does not follow. */
typedef struct {
    MhdState state;
    double energy;
} Region;

static Region outer_region(const MhdState *state, double gamma)
{
    Region region = {*state, mhd_conserved(state, gamma).energy};
    region.state.pressure = total_pressure(state);
    return region;
}

static double velocity_dot_field(const Region *region)
{
    return vector_dot(region->state.velocity, region->state.field);
}

/* Every region of the fan has the flux of its own state, by the jump conditions. */
static Conserved flux_of(const Region *region)
{
    const double *v = region->state.velocity, *b = region->state.field;
    Conserved flux = {.mass = region->state.density * v[0],
                      .energy = (region->energy + region->state.pressure) * v[0] -
                                b[0] * velocity_dot_field(region)};
    for (int axis = 0; axis < 3; axis++) {
        flux.momentum[axis] = flux.mass * v[axis] - b[0] * b[axis];
        flux.field[axis] = v[0] * b[axis] - b[0] * v[axis];
    }
    flux.momentum[0] += region->state.pressure;
    return flux;
}

/* Behind a fast wave of this speed: their equations 41 to 48. */
static Region behind_fast_wave(const Region *outer, double speed, double contact)
{
    const MhdState *ahead = &outer->state;
    double normal = ahead->field[0], inflow = speed - ahead->velocity[0], outflow = speed - contact;
    double swept = ahead->density * inflow, gain = contact - ahead->velocity[0];
    double divisor = swept * outflow - normal * normal;
    Region inner = *outer;
    inner.state.density = swept / outflow;
    inner.state.velocity[0] = contact;
    inner.state.pressure += swept * gain;
    for (int axis = 1; axis < 3 && fabs(divisor) > DEGENERACY * ahead->pressure; axis++) {
        inner.state.velocity[axis] -= ahead->field[axis] * (normal * gain / divisor);
        inner.state.field[axis] *= (swept * inflow - normal * normal) / divisor;
    }
    double work = inner.state.pressure * contact - ahead->pressure * ahead->velocity[0] +
                  normal * (velocity_dot_field(outer) - velocity_dot_field(&inner));
    inner.energy = (inflow * outer->energy + work) / outflow;
    return inner;
}

/* Between the Alfven wave of `near` and the contact: their equations 59 to 63. `side` is -1 on the
 * left and 1 on the right. */
static Region behind_alfven_wave(const Region *near, const Region *far, double side)
{
    const MhdState *ours = &near->state, *theirs = &far->state;
    double root = sqrt(ours->density), far_root = sqrt(theirs->density);
    double sign = side * copysign(1, ours->field[0]), share = far_root / (root + far_root);
    Region inner = *near;
    for (int axis = 1; axis < 3; axis++) {
        double change = share * (theirs->velocity[axis] - ours->velocity[axis] -
                                 sign * (theirs->field[axis] - ours->field[axis]) / far_root);
        inner.state.velocity[axis] += change;
        inner.state.field[axis] -= sign * root * change;
    }
    inner.energy += sign * root * (velocity_dot_field(near) - velocity_dot_field(&inner));
    return inner;
}

Conserved hlld_flux(const MhdState *left, const MhdState *right, double gamma)
{
    const Region outer[2] = {outer_region(left, gamma), outer_region(right, gamma)};
    const double v[2] = {left->velocity[0], right->velocity[0]};
    double fast = MAX(mhd_fast_speed(left, gamma), mhd_fast_speed(right, gamma));
    const double speeds[2] = {MIN(v[0], v[1]) - fast, MAX(v[0], v[1]) + fast};
    if (speeds[0] >= 0 || speeds[1] <= 0)
        return flux_of(&outer[speeds[0] < 0]);
    const double swept[2] = {left->density * (speeds[0] - v[0]),
                             right->density * (speeds[1] - v[1])};
    double contact =
        (swept[1] * v[1] - swept[0] * v[0] - outer[1].state.pressure + outer[0].state.pressure) /
        (swept[1] - swept[0]);
    int upwind = contact < 0;
    Region near = behind_fast_wave(&outer[upwind], speeds[upwind], contact);
    if (near.state.density * contact * contact >= left->field[0] * left->field[0])
        return flux_of(&near);
    Region far = behind_fast_wave(&outer[!upwind], speeds[!upwind], contact);
    Region inner = behind_alfven_wave(&near, &far, upwind ? 1 : -1);
    return flux_of(&inner);
}
