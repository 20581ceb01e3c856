#include "run/timings.h"

#include <inttypes.h>
#include <omp.h>

#include "base/log.h"

/* The least n such that the steps of 2^-n epochs end now; all shorter ones do too. */
static int time_bin(const Simulation *sim)
{
    if (stepping_is_global(sim->params) || simulation_is_at_output(sim))
        return 0;
    return __builtin_ctzll(EPOCH_TICKS) - __builtin_ctzll((uint64_t)sim->state.clock.now);
}

/* The busiest rank's over the mean. */
static double imbalance(double most, double sum, const Simulation *sim)
{
    return sum > 0 ? most * sim->domain.post.size / sum : 1;
}

void timings_add(Timings *timings, const Simulation *sim, double seconds)
{
    step_report_accumulate(&timings->total, &sim->report);
    timings->steps++;
    timings->seconds += seconds;
    timings->steps_in_bin[time_bin(sim)]++;
    timings->active_in_bin[time_bin(sim)] += sim->report.sum.active;
}

void timings_print_header(FILE *stream)
{
    fputs("step,time,active,seconds", stream);
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        fprintf(stream, ",%s_seconds", phase_names[phase]);
    fputs(",imbalance,time_bin,pairs,busiest_rank_pairs,halo_particles,messages,bytes,collectives,"
          "gravity_interactions\n",
          stream);
}

void timings_print_row(FILE *stream, const Simulation *sim, double seconds)
{
    const StepReport *report = &sim->report;
    fprintf(stream, "%" PRId64 ",%.15g,%.0f,%.4g", sim->history.step, simulation_time(sim),
            report->sum.active, seconds);
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        fprintf(stream, ",%.4g", report->sum.seconds[phase] / sim->domain.post.size);
    fprintf(stream, ",%.4g,%d,%.0f,%.0f,%.0f,%.0f,%.0f,%.0f,%.0f\n",
            imbalance(report->most.work, report->sum.work, sim), time_bin(sim), report->sum.pairs,
            report->most.pairs, report->sum.halo_particles, report->sum.messages, report->sum.bytes,
            report->most.collectives, report->sum.interactions);
}

void timings_log_summary(const Timings *timings, const Simulation *sim)
{
    if (timings->steps == 0)
        return;
    const StepReport *total = &timings->total;
    int ranks = sim->domain.post.size;
    double particles = (double)sim->domain.total;
    log_info(sim->comm,
             "%" PRId64 " step%s in %.4g s: %.4g updates per second and core, %.4g%% active on "
             "average, imbalance %.4g",
             timings->steps, timings->steps == 1 ? "" : "s", timings->seconds,
             total->sum.active / timings->seconds / ranks / omp_get_max_threads(),
             100 * total->sum.active / (double)timings->steps / particles,
             imbalance(total->most.work, total->sum.work, sim));
    if (sim->neighborhood.verlet.settings.enabled)
        log_info(sim->comm, "The Verlet lists were rebuilt %.0f times", total->most.list_builds);
    log_info(sim->comm, "  phase      seconds");
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        if (total->sum.seconds[phase] > 0)
            log_info(sim->comm, "  %-10s %.4g", phase_names[phase],
                     total->sum.seconds[phase] / ranks);
    if (stepping_is_global(sim->params))
        return;
    log_info(sim->comm, "  time bin   steps      active on average");
    for (int bin = 0; bin < TIME_BINS; bin++)
        if (timings->steps_in_bin[bin] > 0)
            log_info(sim->comm, "  %-10d %-10.0f %.0f", bin, timings->steps_in_bin[bin],
                     timings->active_in_bin[bin] / timings->steps_in_bin[bin]);
}
