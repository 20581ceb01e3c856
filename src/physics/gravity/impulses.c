#include "physics/gravity/impulses.h"

#include "engine/statistics.h"
#include "engine/stride.h"
#include "engine/view.h"
#include "physics/gravity/long_range.h"
#include "physics/gravity/orbit_step.h"
#include "physics/gravity/settings.h"

/* In reaches of the mesh: how far a stride may take the rms particle, and what stands for the
 * softening in the criterion of self-gravity. */
static const double longest_move = 0.05, softening_of_cloud = 0.2;

typedef struct {
    Field acceleration;
    double longest_stride;
} Impulses;

static double half_stride(const Simulation *sim)
{
    return (double)(sim->history.stride_end - sim->history.stride_begin) / 2 *
           sim->state.clock.tick;
}

/* The time by which the first impulse is behind. */
static double arrears(const Simulation *sim)
{
    const Clock *clock = &sim->state.clock;
    return (double)(clock->now - sim->history.stride_begin) * clock->tick - half_stride(sim);
}

static void push(const Impulses *impulses, Simulation *sim, double time)
{
    const IndexList *active = &sim->active.all;
#pragma omp parallel for
    for (size_t k = 0; k < active->count; k++)
        for (int axis = 0; axis < 3; axis++)
            sim->state.particles.velocity[axis][active->items[k]] +=
                float_column(&sim->state, impulses->acceleration, axis)[active->items[k]] * time;
    sim->backend->invalidate(sim->backend, NULL);
}

static bool open_stride(void *self, Simulation *sim, Error *error)
{
    (void)error;
    if (stride_begins(sim))
        push(self, sim, half_stride(sim));
    return true;
}

/* Collective. A stride is no longer than the longest step that any particle would take. So a run in
 * which all take the same has no impulses between its steps, which could drive waves. */
static double longest_stride(const Impulses *impulses, Simulation *sim)
{
    const State *state = &sim->state;
    const IndexList *active = &sim->active.all;
    float most[2] = {0}; /* the step, and the square of the acceleration */
    for (size_t k = 0; k < active->count; k++) {
        float squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            float part = float_column(state, impulses->acceleration, axis)[active->items[k]];
            squared += part * part;
        }
        most[0] = MAX(most[0], state->particles.step_limit[active->items[k]]);
        most[1] = MAX(most[1], squared);
    }
    exchange_reduce(&sim->domain.exchange, most, 2, MPI_FLOAT, MPI_MAX);
    double reach = long_range_reach(sim);
    const Surroundings steepest = {.plummer_length = softening_of_cloud * reach,
                                   .pull = sqrtf(most[1])};
    double by_pull =
        orbit_step_among_particles(&steepest, gravity_settings(sim->params)->step_accuracy);
    double speed = sqrt(2 * statistics_kinetic_energy(sim) / statistics_mass(sim)) /
                   simulation_unit(sim, &quantity_table[QUANTITY_VELOCITY]);
    return fmin(most[0] > 0 ? most[0] : INFINITY, fmin(by_pull, longest_move * reach / speed));
}

static bool close_stride(void *self, Simulation *sim, Error *error)
{
    (void)error;
    if (!stride_ends(sim))
        return true;
    push(self, sim, arrears(sim));
    ((Impulses *)self)->longest_stride = longest_stride(self, sim);
    return true;
}

/* Outputs show the motion as if the force had acted all along. */
static void read_motion(const void *self, const Simulation *sim, Quantity quantity, size_t first,
                        size_t count, double *values)
{
    simulation_read_motion(sim, quantity, first, count, values);
    double factor = quantity == QUANTITY_ACCELERATION ? 1 : stride_ends(sim) ? 0 : arrears(sim);
    factor *= simulation_unit(sim, &quantity_table[quantity]);
    for (size_t k = 0; k < count && factor != 0; k++)
        for (int axis = 0; axis < 3; axis++)
            values[3 * k + (size_t)axis] +=
                factor *
                float_column(&sim->state, ((const Impulses *)self)->acceleration, axis)[first + k];
}

static bool add_to_forces(void *self, Simulation *sim, Error *error)
{
    (void)error;
    const Particles *particles = &sim->state.particles;
    const IndexList *active = &sim->active.all;
    for (int axis = 0; axis < 3; axis++)
        for (size_t k = 0; k < active->count; k++)
            particles->next_acceleration[axis][active->items[k]] +=
                float_column(&sim->state, ((Impulses *)self)->acceleration, axis)[active->items[k]];
    return true;
}

void impulses_plan(Plan *plan, Field acceleration)
{
    Impulses *impulses = plan_keep(plan, NEW_ZEROED(Impulses, 1));
    *impulses = (Impulses){acceleration, INFINITY};
    if (stepping_is_global(plan->params)) {
        plan_task(plan, STAGE_FORCES, "mesh", add_to_forces, impulses);
        return;
    }
    plan->longest_stride = &impulses->longest_stride;
    plan_saved(plan, "longest_stride", &impulses->longest_stride, 1);
    plan_task(plan, STAGE_BETWEEN, "mesh", open_stride, impulses);
    plan_task(plan, STAGE_KICKED, "mesh", close_stride, impulses);
    plan_quantity(plan, QUANTITY_VELOCITY, read_motion, impulses);
    plan_quantity(plan, QUANTITY_ACCELERATION, read_motion, impulses);
}
