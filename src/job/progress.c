#include "job/progress.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/log.h"

/* In seconds. A log gets a line whenever the job has grown older by a fifth, within these bounds.
 */
static const double terminal_pause = 0.2, shortest_log_pause = 10, longest_log_pause = 900;

Progress progress_begin(const Simulation *sim)
{
    double now = MPI_Wtime();
    return (Progress){.on_terminal = log_is_on_terminal(),
                      .wall_start = now,
                      .wall_shown = now,
                      .updates_start = sim->history.updates,
                      .pace = pace_begin(simulation_time(sim))};
}

void progress_show(Progress *progress, const Simulation *sim)
{
    if (sim->domain.exchange.rank != 0)
        return;
    double now = MPI_Wtime(), age = now - progress->wall_start, time = simulation_time(sim);
    pace_note(&progress->pace, (PaceMark){age, time});
    double pause = progress->on_terminal ? terminal_pause
                                         : MIN(MAX(age / 5, shortest_log_pause), longest_log_pause);
    if (now - progress->wall_shown < pause)
        return;
    progress->wall_shown = now;
    const Params *params = sim->params;
    Forecast forecast = pace_forecast(&progress->pace, params->time.end);
    double left = fmin(forecast.seconds, 1e15);
    printf("%sstep %" PRId64 ", time %.4g (%.1f%%), %.4g updates/s, %s%.0f:%02d:%02d left%s%s",
           progress->on_terminal ? "\r\033[K" : "", sim->history.step, time,
           100 * (time - params->time.start) / (params->time.end - params->time.start),
           (double)(sim->history.updates - progress->updates_start) / age,
           forecast.is_slowing ? "over " : "", floor(left / 3600), (int)fmod(left / 60, 60),
           (int)fmod(left, 60), forecast.is_slowing ? ", and slowing" : "",
           progress->on_terminal ? "" : "\n");
    fflush(stdout);
}
