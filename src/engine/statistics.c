#include "engine/statistics.h"

#include "base/exact_sum.h"
#include "engine/view.h"
#include "physics/gravity/external.h"

/* A particle that is predicted by t along a parabola gains m (v x a) t^2 / 2, which no torque has
 * given it, and which the end of its step takes back. */
static void take_back_false_spin(const Simulation *sim, size_t i, double mass, const double v[3],
                                 double sums[3])
{
    const State *state = &sim->state;
    double elapsed = time_since_update(state, i);
    double factor = mass * elapsed * elapsed / 2 * state->box.scales.length;
    for (int axis = 0; axis < 3 && elapsed > 0; axis++) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        float *const *a = state->particles.acceleration;
        sums[axis] -= factor * (v[next] * a[last][i] - v[last] * a[next][i]);
    }
}

/* A leaf is the same on any number of ranks, so within one, plain sums will do. */
static void sum_leaf(const Simulation *sim, const ParticleView *view, size_t leaf,
                     double sums[TOTAL_COUNT])
{
    size_t first = leaf * LEAF_SIZE, count = MIN(view->count - first, LEAF_SIZE);
    double position[LEAF_SIZE][3], velocity[LEAF_SIZE][3], mass[LEAF_SIZE], energy[LEAF_SIZE];
    view->read(view->holder, QUANTITY_POSITION, first, count, *position);
    view->read(view->holder, QUANTITY_VELOCITY, first, count, *velocity);
    view->read(view->holder, QUANTITY_MASS, first, count, mass);
    view->read(view->holder, QUANTITY_INTERNAL_ENERGY, first, count, energy);
    for (size_t k = 0; k < count; k++) {
        const double *x = position[k], *v = velocity[k];
        sums[TOTAL_MASS] += mass[k];
        sums[TOTAL_THERMAL_ENERGY] += mass[k] * energy[k];
        sums[TOTAL_POTENTIAL_ENERGY] +=
            mass[k] * (external_potential(sim->params, &sim->state.box, x) +
                       self_gravity_potential(&sim->state, first + k) / 2);
        for (int axis = 0; axis < 3; axis++) {
            int next = (axis + 1) % 3, last = (axis + 2) % 3;
            sums[TOTAL_KINETIC_ENERGY] += mass[k] * v[axis] * v[axis] / 2;
            sums[TOTAL_MOMENTUM + axis] += mass[k] * v[axis];
            sums[TOTAL_ANGULAR_MOMENTUM + axis] +=
                mass[k] * (x[next] * v[last] - x[last] * v[next]);
        }
        take_back_false_spin(sim, first + k, mass[k], v, &sums[TOTAL_ANGULAR_MOMENTUM]);
    }
    sums[TOTAL_ENERGY] =
        sums[TOTAL_KINETIC_ENERGY] + sums[TOTAL_THERMAL_ENERGY] + sums[TOTAL_POTENTIAL_ENERGY];
}

bool statistics_need_potentials(const Simulation *sim)
{
    return sim->params->gravity.self && sim->report.sum.active < (double)sim->domain.total;
}

Statistics statistics_measure(Simulation *sim)
{
    if (statistics_need_potentials(sim))
        self_gravity_find_potentials(&sim->gravity, &sim->active.leaves);
    ParticleView view = simulation_view(sim);
    ExactSum sums[TOTAL_COUNT] = {0};
#pragma omp parallel
    {
        ExactSum mine[TOTAL_COUNT] = {0};
#pragma omp for nowait
        for (size_t leaf = 0; leaf < leaves_for(view.count); leaf++) {
            double of_leaf[TOTAL_COUNT] = {0};
            sum_leaf(sim, &view, leaf, of_leaf);
            for (int total = 0; total < TOTAL_COUNT; total++)
                exact_sum_add(&mine[total], of_leaf[total]);
        }
#pragma omp critical
        for (int total = 0; total < TOTAL_COUNT; total++)
            exact_sum_merge(&sums[total], &mine[total]);
    }
    exact_sum_reduce(sim->comm, sums, TOTAL_COUNT);
    Statistics statistics = {.time = simulation_time(sim)};
    for (int total = 0; total < TOTAL_COUNT; total++)
        statistics.totals[total] = exact_sum_value(&sums[total]);
    return statistics;
}

char *statistics_header(const Params *params)
{
    MemoryStream names;
    FILE *out = memory_stream_open(&names);
    fprintf(out, "time,mass,kinetic_energy,thermal_energy,potential_energy,total_energy,"
                 "momentum_x,momentum_y,"
                 "momentum_z,angular_momentum_x,angular_momentum_y,angular_momentum_z");
    if (params->output.kernel_diagnostics)
        kernel_statistics_add_names(out);
    return memory_stream_finish(&names);
}

void statistics_print_row(FILE *stream, const Statistics *statistics,
                          const KernelStatistics *kernel)
{
    fprintf(stream, "%.15g", statistics->time);
    for (int total = 0; total < TOTAL_COUNT; total++)
        fprintf(stream, ",%.17g", statistics->totals[total]);
    if (kernel)
        kernel_statistics_print_values(stream, kernel);
    fputc('\n', stream);
}
