#include "physics/diagnostics/summary.h"

#include <inttypes.h>

#include "base/exact_sum.h"
#include "base/log.h"
#include "engine/statistics.h"
#include "engine/view.h"

static double read_scalar(const ParticleView *view, Quantity quantity, size_t i)
{
    double value;
    view->read(view->holder, quantity, i, 1, &value);
    return value;
}

static void summarize(const Simulation *sim, const Diagnostics *found, const ParticleView *view,
                      KernelRegion region, double summary[SUMMARY_COUNT])
{
    const float *partition = float_column(&sim->state, found->partition, 0);
    ExactSum sums[SUMMARY_COUNT] = {0};
    double least = INFINITY, most = -INFINITY;
    int64_t count = 0;
    for (size_t i = 0; i < view->count; i++) {
        if (view_type(view, i) != TYPE_GAS ||
            float_column(&sim->state, found->region, 0)[i] != (float)region)
            continue;
        count++;
        least = fmin(least, partition[i]);
        most = fmax(most, partition[i]);
        exact_sum_add(&sums[SUMMARY_PARTITION], partition[i]);
        exact_sum_add(&sums[SUMMARY_GRADIENT], float_column(&sim->state, found->gradient, 0)[i]);
        exact_sum_add(&sums[SUMMARY_DENSITY], read_scalar(view, QUANTITY_DENSITY, i));
        exact_sum_add(&sums[SUMMARY_NEIGHBORS], float_column(&sim->state, found->neighbors, 0)[i]);
        exact_sum_add(&sums[SUMMARY_EXPECTED], float_column(&sim->state, found->expected, 0)[i]);
    }
    count = comm_sum(sim->comm, count);
    exact_sum_reduce(sim->comm, sums, SUMMARY_COUNT);
    for (int column = 0; column < SUMMARY_COUNT; column++)
        summary[column] = count > 0 ? exact_sum_value(&sums[column]) / (double)count : NAN;
    summary[SUMMARY_PARTICLES] = (double)count;
    if (count > 0) {
        summary[SUMMARY_LEAST_PARTITION] = comm_min(sim->comm, least);
        summary[SUMMARY_MOST_PARTITION] = comm_max(sim->comm, most);
    }
}

static double measure_drift(const Simulation *sim, const ParticleView *view, double *first)
{
    enum { SIZES = 3, TERMS };
    ExactSum sums[TERMS] = {0};
    for (size_t i = 0; i < view->count; i++) {
        double mass = read_scalar(view, QUANTITY_MASS, i), v[3];
        view->read(view->holder, QUANTITY_VELOCITY, i, 1, v);
        for (int axis = 0; axis < 3; axis++)
            exact_sum_add(&sums[axis], mass * v[axis]);
        exact_sum_add(&sums[SIZES], mass * sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]));
    }
    exact_sum_reduce(sim->comm, sums, TERMS);
    for (int term = 0; term < TERMS && sim->history.step == 0; term++)
        first[term] = exact_sum_value(&sums[term]);
    double scale = fmax(first[SIZES], exact_sum_value(&sums[SIZES])), squared = 0;
    for (int axis = 0; axis < 3 && scale > 0; axis++) {
        double change =
            (exact_sum_value(&sums[axis]) + statistics_removed_momentum(sim)[axis] - first[axis]) /
            scale;
        squared += change * change;
    }
    return sqrt(squared);
}

static void find_deficient(const Simulation *sim, const Diagnostics *found,
                           const ParticleView *view, KernelStatistics *statistics)
{
    const float *partition = float_column(&sim->state, found->partition, 0);
    int64_t count = 0;
    uint64_t worst = UINT64_MAX;
    for (size_t i = 0; i < view->count; i++) {
        if (view_type(view, i) != TYPE_GAS ||
            float_column(&sim->state, found->region, 0)[i] != REGION_INTERIOR)
            continue;
        count += partition[i] < LEAST_PARTITION;
        if (partition[i] == statistics->regions[REGION_INTERIOR][SUMMARY_LEAST_PARTITION])
            worst = MIN(worst, view_id(view, i));
    }
    statistics->deficient = comm_sum(sim->comm, count);
    MPI_Allreduce(&worst, &statistics->worst_id, 1, MPI_UINT64_T, MPI_MIN, sim->comm);
}

KernelStatistics kernel_statistics_measure(const Simulation *sim, const Diagnostics *found,
                                           double first_momenta[4])
{
    ParticleView view = simulation_view(sim);
    KernelStatistics statistics = {.momentum_drift = measure_drift(sim, &view, first_momenta)};
    for (KernelRegion region = 0; region < REGION_COUNT; region++)
        summarize(sim, found, &view, region, statistics.regions[region]);
    find_deficient(sim, found, &view, &statistics);
    return statistics;
}

void kernel_statistics_plan(Plan *plan, KernelStatistics *statistics)
{
    static const char *const regions[REGION_COUNT] = {"interior", "wall", "surface"};
    static const char *const columns[SUMMARY_COUNT] = {
        "particles",         "partition_min", "partition_max", "partition",
        "gradient_of_unity", "density",       "neighbors",     "expected_neighbors"};
    for (int region = 0; region < REGION_COUNT; region++)
        for (int column = 0; column < SUMMARY_COUNT; column++) {
            char *name = memory_format("%s_%s", regions[region], columns[column]);
            plan_statistic(plan, name, &statistics->regions[region][column]);
            free(name);
        }
    plan_statistic(plan, "momentum_drift", &statistics->momentum_drift);
}

bool kernel_statistics_warn(const Simulation *sim, const KernelStatistics *statistics)
{
    const double *interior = statistics->regions[REGION_INTERIOR];
    if (statistics->deficient > 0)
        log_warning(sim->comm,
                    "at time %.4g the partition of unity is under %.4g for %" PRId64 " of %.0f "
                    "interior particles, and %.4g for particle %" PRIu64 "; unless they are at a "
                    "jump in the density, relax the particles or use more kernel.neighbors",
                    simulation_time(sim), LEAST_PARTITION, statistics->deficient,
                    interior[SUMMARY_PARTICLES], interior[SUMMARY_LEAST_PARTITION],
                    statistics->worst_id);
    return statistics->deficient > 0;
}
