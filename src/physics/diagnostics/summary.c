#include "physics/diagnostics/summary.h"

#include <inttypes.h>

#include "base/exact_sum.h"
#include "base/log.h"
#include "engine/view.h"
#include "setup/kernel_checks.h"

static double read_scalar(const ParticleView *view, Quantity quantity, size_t i)
{
    double value;
    view->read(view->holder, quantity, i, 1, &value);
    return value;
}

static void summarize(const Simulation *sim, const ParticleView *view, KernelRegion region,
                      double summary[SUMMARY_COUNT])
{
    const Diagnostics *found = &sim->diagnostics;
    ExactSum sums[SUMMARY_COUNT] = {0};
    double least = INFINITY, most = -INFINITY;
    int64_t count = 0;
    for (size_t i = 0; i < view->count; i++) {
        if (view->type[i] != TYPE_GAS || found->region[i] != (float)region)
            continue;
        count++;
        least = fmin(least, found->partition[i]);
        most = fmax(most, found->partition[i]);
        exact_sum_add(&sums[SUMMARY_PARTITION], found->partition[i]);
        exact_sum_add(&sums[SUMMARY_GRADIENT], found->gradient[i]);
        exact_sum_add(&sums[SUMMARY_DENSITY], read_scalar(view, QUANTITY_DENSITY, i));
        exact_sum_add(&sums[SUMMARY_NEIGHBORS], found->neighbors[i]);
        exact_sum_add(&sums[SUMMARY_EXPECTED], found->expected[i]);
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

static double measure_drift(Simulation *sim, const ParticleView *view)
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
    double *first = sim->history.first_momenta;
    for (int term = 0; term < TERMS && sim->history.step == 0; term++)
        first[term] = exact_sum_value(&sums[term]);
    double scale = fmax(first[SIZES], exact_sum_value(&sums[SIZES])), squared = 0;
    for (int axis = 0; axis < 3 && scale > 0; axis++) {
        double change = (exact_sum_value(&sums[axis]) - first[axis]) / scale;
        squared += change * change;
    }
    return sqrt(squared);
}

static void find_deficient(const Simulation *sim, const ParticleView *view,
                           KernelStatistics *statistics)
{
    const Diagnostics *found = &sim->diagnostics;
    int64_t count = 0;
    uint64_t worst = UINT64_MAX;
    for (size_t i = 0; i < view->count; i++) {
        if (view->type[i] != TYPE_GAS || found->region[i] != REGION_INTERIOR)
            continue;
        count += found->partition[i] < LEAST_PARTITION;
        if (found->partition[i] == statistics->regions[REGION_INTERIOR][SUMMARY_LEAST_PARTITION])
            worst = MIN(worst, view->id[i]);
    }
    statistics->deficient = comm_sum(sim->comm, count);
    MPI_Allreduce(&worst, &statistics->worst_id, 1, MPI_UINT64_T, MPI_MIN, sim->comm);
}

KernelStatistics kernel_statistics_measure(Simulation *sim)
{
    sim->diagnostics = diagnostics_measure(&sim->hydro);
    ParticleView view = simulation_view(sim);
    KernelStatistics statistics = {.momentum_drift = measure_drift(sim, &view)};
    for (KernelRegion region = 0; region < REGION_COUNT; region++)
        summarize(sim, &view, region, statistics.regions[region]);
    find_deficient(sim, &view, &statistics);
    return statistics;
}

void kernel_statistics_add_names(FILE *names)
{
    static const char *const regions[REGION_COUNT] = {"interior", "wall", "surface"};
    static const char *const columns[SUMMARY_COUNT] = {
        "particles",         "partition_min", "partition_max", "partition",
        "gradient_of_unity", "density",       "neighbors",     "expected_neighbors"};
    for (int region = 0; region < REGION_COUNT; region++)
        for (int column = 0; column < SUMMARY_COUNT; column++)
            fprintf(names, ",%s_%s", regions[region], columns[column]);
    fprintf(names, ",momentum_drift");
}

void kernel_statistics_print_values(FILE *stream, const KernelStatistics *statistics)
{
    for (int region = 0; region < REGION_COUNT; region++)
        for (int column = 0; column < SUMMARY_COUNT; column++)
            fprintf(stream, ",%.15g", statistics->regions[region][column]);
    fprintf(stream, ",%.15g", statistics->momentum_drift);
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
