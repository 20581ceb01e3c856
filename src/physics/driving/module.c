#include "base/geometry.h"
#include "physics/driving/driving.h"
#include "physics/driving/settings.h"

static void read_momentum(const void *self, const Simulation *sim, const LeafSample *leaf,
                          double *per_mass)
{
    const MomentumColumn *column = self;
    for (size_t k = 0; k < leaf->count; k++)
        per_mass[k] =
            sim->state.box.scales.velocity *
            predict_field(&sim->state, column->force->impulse, column->axis, leaf->first + k);
}

/* The kernel's work leaves out the bulk motion of a fast setup, and the kinetic energy does not. */
static void read_energy(const void *self, const Simulation *sim, const LeafSample *leaf,
                        double *per_mass)
{
    const Force *force = self;
    const State *state = &sim->state;
    double unit = state->box.scales.velocity;
    for (size_t k = 0, i = leaf->first; k < leaf->count; k++, i++) {
        double impulse[3];
        for (int axis = 0; axis < 3; axis++)
            impulse[axis] = predict_field(state, force->impulse, axis, i);
        per_mass[k] = unit * (unit * predict_field(state, force->work, 0, i) +
                              vector_dot(state->box.drift, impulse));
    }
}

static bool measure(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Driving *driving = self;
    GasMeans gas = gas_measure(sim);
    driving->mach_number = gas.sound_speed > 0 ? gas.speed / gas.sound_speed : 0;
    return true;
}

static void plan_columns(Driving *driving, Plan *plan)
{
    plan_total(plan, (Total){"driven_energy", .read = read_energy, .self = &driving->force,
                             .is_record = true});
    for (int axis = 0; axis < 3; axis++) {
        driving->momentum_columns[axis] = (MomentumColumn){&driving->force, axis};
        plan_total(plan, (Total){driven_momenta[axis], .read = read_momentum,
                                 .self = &driving->momentum_columns[axis], .is_record = true});
    }
    plan_statistic(plan, "mach_number", &driving->mach_number);
    plan_task(plan, STAGE_MEASURE, NULL, measure, driving);
}

#define SAVE(member)                                                                               \
    plan_saved(plan, "driving." #member, (double *)&driving->member,                               \
               sizeof driving->member / (sizeof(double)))

static void plan_state(Driving *driving, Plan *plan)
{
    SAVE(pattern.mode_count);
    SAVE(pattern.draws);
    SAVE(pattern.times);
    SAVE(pattern.vectors);
    SAVE(control.strength);
    SAVE(control.shortfall);
    SAVE(control.idle);
    SAVE(target.speed);
    SAVE(target.own_energy);
    SAVE(target.excess);
    SAVE(target.held);
    SAVE(updated);
    SAVE(origin);
    SAVE(velocity);
    SAVE(uniform);
    SAVE(has_warned_of_heat);
    SAVE(has_warned_of_speed);
}

static void plan_driving(void *self, Plan *plan)
{
    const Params *params = plan->params;
    if (!driving_is_on(params))
        return;
    Driving *driving = self;
    driving->modes =
        modes_find((int)params->dimension, params->box.size, driving_settings(params)->wavenumbers);
    driving->force.work =
        plan_field(plan, (FieldRow){"driven_work", .evolution = EVOLUTION_BY_RATE,
                                    .rate = "driving_power", .words = "work of the driving"});
    driving->force.impulse = plan_field(
        plan, (FieldRow){"driven_impulse", .is_vector = true, .evolution = EVOLUTION_BY_RATE,
                         .rate = "driving_acceleration", .words = "impulse of the driving"});
    driving->preview =
        plan_field(plan, (FieldRow){"driving_preview", .is_vector = true, .is_scratch = true});
    driving->force.criterion = plan_criterion(plan, "driving");
    plan_fetching_task(plan, STAGE_FORCES, "driving", driving_accelerate, driving);
    plan_columns(driving, plan);
    plan_state(driving, plan);
}

const Module driving_module = {.keys = &driving_keys,
                               .resolve = driving_resolve,
                               .size = sizeof(Driving),
                               .plan = plan_driving};
