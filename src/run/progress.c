#include "run/progress.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/log.h"

/* In seconds. A log gets a line whenever the job has grown older by a fifth, within these bounds.
 */
static const double terminal_pause = 0.2, shortest_log_pause = 10, longest_log_pause = 900;

enum { STEPS_PER_LAP = 256 };

Progress progress_begin(const Simulation *sim)
{
    double now = MPI_Wtime();
    return (Progress){.on_terminal = log_is_on_terminal(),
                      .wall_start = now,
                      .wall_shown = now,
                      .time_start = simulation_time(sim),
                      .updates_start = sim->history.updates,
                      .lap_step = sim->history.step,
                      .lap_time = simulation_time(sim)};
}

/* Steps may grow again, as after a bounce, so the run goes on. */
static void warn_of_crawl(Progress *progress, const Simulation *sim)
{
    if (progress->has_warned || sim->history.step < progress->lap_step + STEPS_PER_LAP)
        return;
    double time = simulation_time(sim), left = sim->params->time.end - time;
    if (left * STEPS_PER_LAP > (time - progress->lap_time) * MOST_STEPS) {
        char *cause = shortest_step_explain(sim->comm, &sim->state, &sim->active);
        log_warning(sim->comm, "at time %.4g, the end is over %g steps away at this pace: %s", time,
                    MOST_STEPS, cause);
        free(cause);
        progress->has_warned = true;
    }
    progress->lap_step = sim->history.step;
    progress->lap_time = time;
}

void progress_show(Progress *progress, const Simulation *sim)
{
    warn_of_crawl(progress, sim);
    double now = MPI_Wtime(), age = now - progress->wall_start;
    double pause = progress->on_terminal ? terminal_pause
                                         : MIN(MAX(age / 5, shortest_log_pause), longest_log_pause);
    if (sim->domain.post.rank != 0 || now - progress->wall_shown < pause)
        return;
    progress->wall_shown = now;
    const Params *params = sim->params;
    double time = simulation_time(sim);
    double left = MIN(age * (params->time.end - time) / (time - progress->time_start), 1e15);
    printf("%sstep %" PRId64 ", time %.4g (%.1f%%), %.4g updates/s, %.0f:%02d:%02d left%s",
           progress->on_terminal ? "\r\033[K" : "", sim->history.step, time,
           100 * (time - params->time.start) / (params->time.end - params->time.start),
           (double)(sim->history.updates - progress->updates_start) / age, floor(left / 3600),
           (int)fmod(left / 60, 60), (int)fmod(left, 60), progress->on_terminal ? "" : "\n");
    fflush(stdout);
}
