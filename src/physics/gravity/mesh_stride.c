#include "physics/gravity/mesh_stride.h"

#include "engine/fetch.h"
#include "engine/statistics.h"
#include "engine/view.h"
#include "physics/gravity/long_range.h"
#include "physics/gravity/orbit_step.h"
#include "physics/gravity/settings.h"

/* In reaches of the mesh: how far a stride may take the rms particle, and what stands for the
 * softening in the criterion of self-gravity. */
static const double longest_move = 0.05, softening_of_cloud = 0.2;

/* A stride is no longer than the longest step that any particle would take. So a run in
 * which all take the same has no impulses between its steps, which could drive waves. */
double mesh_longest_stride(Simulation *sim)
{
    const State *state = &sim->state;
    const IndexList *active = &sim->active.all;
    fetch_all(sim, TO_READ);
    float most[2] = {0}; /* the step, and the square of the acceleration */
    for (size_t k = 0; k < active->count; k++) {
        float squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            float part = float_column(state, state->slow.acceleration, axis)[active->items[k]];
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
