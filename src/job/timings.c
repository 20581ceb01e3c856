#include "job/timings.h"

#include <inttypes.h>
#include <omp.h>

#include "backend/gpu/device.h"
#include "base/log.h"
#include "engine/kick.h"

/* The least n such that the steps of 2^-n epochs end now; all shorter ones do too. */
static int time_bin(const Simulation *sim)
{
    if (stepping_is_global(sim->params) || simulation_is_at_output(sim))
        return 0;
    return __builtin_ctzll(EPOCH_TICKS) - __builtin_ctzll((uint64_t)sim->state.clock.now);
}

/* The busiest rank's over the mean. */
static double imbalance(const StepReport *report, int ranks)
{
    return report->sum.work > 0 ? report->most.work * ranks / report->sum.work : 1;
}

void timings_row_add(TimingsRow *row, const Simulation *sim, double seconds)
{
    step_report_accumulate(&row->total, &sim->report);
    row->steps++;
    row->seconds += seconds;
    row->last_step = sim->history.step;
    row->last_time = simulation_time(sim);
    row->deepest_bin = MAX(row->deepest_bin, time_bin(sim));
}

void timings_add(Timings *timings, const Simulation *sim, double seconds)
{
    timings_row_add(&timings->all, sim, seconds);
    timings->steps_in_bin[time_bin(sim)]++;
    timings->active_in_bin[time_bin(sim)] += sim->report.sum.active;
}

bool timings_row_ends_at(int64_t step)
{
    enum { SINGLE_STEPS = 8192, ROWS_PER_DOUBLING = 1024 };
    if (step <= SINGLE_STEPS)
        return true;
    int64_t power_of_two = INT64_C(1) << (63 - __builtin_clzll((uint64_t)step));
    return step % (power_of_two / ROWS_PER_DOUBLING) == 0;
}

char *timings_header(const Plan *plan)
{
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    fprintf(out, "step,time,active,seconds");
    for (size_t phase = 0; phase < plan->timers.count; phase++)
        fprintf(out, ",%s_seconds", plan->timers.items[phase]);
    fprintf(out,
            ",imbalance,time_bin,pairs,busiest_rank_pairs,halo_particles,messages,bytes,collectives"
            ",busiest_rank_bytes,pair_lanes");
    for (size_t k = 0; k < plan->counters.count; k++)
        fprintf(out, ",%s", plan->counters.items[k]);
    return memory_stream_finish(&text);
}

void timings_print_row(FILE *stream, const TimingsRow *row, const Simulation *sim)
{
    const Plan *plan = &sim->plan;
    int ranks = sim->domain.exchange.size;
    const StepReport *report = &row->total;
    fprintf(stream, "%" PRId64 ",%.15g,%.0f,%.4g", row->last_step, row->last_time,
            report->sum.active, row->seconds);
    for (size_t phase = 0; phase < plan->timers.count; phase++)
        fprintf(stream, ",%.4g", report->sum.seconds[phase] / ranks);
    fprintf(stream, ",%.4g,%d,%.0f,%.0f,%.0f,%.0f,%.0f,%.0f,%.0f,%.0f", imbalance(report, ranks),
            row->deepest_bin, report->sum.pairs, report->most.pairs, report->sum.halo_particles,
            report->sum.messages, report->sum.bytes, report->most.collectives, report->most.bytes,
            report->sum.pair_lanes);
    for (size_t k = 0; k < plan->counters.count; k++)
        fprintf(stream, ",%.0f", report->sum.counters[k]);
    fputc('\n', stream);
}

/* Collective. */
static void log_device_use(const Simulation *sim, Device *device)
{
    const DeviceUse *use = &device->use;
    double peak = comm_max(sim->comm, (double)device_peak_bytes(device));
    double launches = comm_max(sim->comm, (double)use->launches);
    double copied = comm_max(sim->comm, (double)use->copied_bytes);
    log_info(sim->comm,
             "A GPU held up to %.4g MB, ran %.0f kernels, and exchanged %.4g MB with its host, "
             "start and outputs included",
             peak / 1e6, launches, copied / 1e6);
}

void timings_log_summary(const Timings *timings, const Simulation *sim)
{
    const Plan *plan = &sim->plan;
    const TimingsRow *all = &timings->all;
    if (all->steps == 0)
        return;
    const StepReport *total = &all->total;
    int ranks = sim->domain.exchange.size;
    double particles = (double)MAX(total_count(sim->history.first_counts), sim->domain.total);
    log_info(sim->comm,
             "%" PRId64 " step%s in %.4g s: %.4g updates per second and core, %.4g%% active on "
             "average, imbalance %.4g",
             all->steps, all->steps == 1 ? "" : "s", all->seconds,
             total->sum.active / all->seconds / ranks / omp_get_max_threads(),
             100 * total->sum.active / (double)all->steps / particles, imbalance(total, ranks));
    if (sim->params->neighbor_search.type == SEARCH_LINKED_LIST)
        log_info(sim->comm, "The Verlet lists were rebuilt %.0f times", total->most.list_builds);
    if (sim->backend->device)
        log_device_use(sim, sim->backend->device);
    log_info(sim->comm, "  phase      seconds");
    for (size_t phase = 0; phase < plan->timers.count; phase++)
        if (total->sum.seconds[phase] > 0)
            log_info(sim->comm, "  %-10s %.4g", plan->timers.items[phase],
                     total->sum.seconds[phase] / ranks);
    if (stepping_is_global(sim->params))
        return;
    log_info(sim->comm, "  time bin   steps      active on average");
    for (int bin = 0; bin < TIME_BINS; bin++)
        if (timings->steps_in_bin[bin] > 0)
            log_info(sim->comm, "  %-10d %-10.0f %.0f", bin, timings->steps_in_bin[bin],
                     timings->active_in_bin[bin] / timings->steps_in_bin[bin]);
}
