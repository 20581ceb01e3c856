/* A simulation's way through time. */
#include "api/handle.h"
#include "engine/fetch.h"
#include "engine/launch.h"
#include "params/convert.h"
#include "params/number.h"
#include "params/read.h"
#include "physics/cosmology/background.h"
#include "physics/cosmology/settings.h"
#include "setup/units.h"

double asphodel_time(const AsphodelSimulation *simulation)
{
    return simulation_time(simulation->sim);
}

double asphodel_end_time(const AsphodelSimulation *simulation)
{
    return simulation->params->time.is_open ? NAN : simulation->params->time.end;
}

int64_t asphodel_steps(const AsphodelSimulation *simulation)
{
    return simulation->sim->history.step;
}

double asphodel_next_output_time(const AsphodelSimulation *simulation)
{
    return next_output_time(simulation->params, asphodel_time(simulation));
}

AsphodelStatus asphodel_parse_time(const AsphodelSimulation *simulation, const char *text,
                                   double *time, AsphodelError *error)
{
    Call call = call_begin();
    if (!run_is_cosmological(simulation->params))
        params_convert_text(simulation->params, &measure_time, "the time", text, time, &call.error);
    else if (!number_parse_real(text, time))
        error_set(&call.error, STATUS_BAD_INPUT, SCALE_FACTOR_HAS_NO_UNIT, "the time", text);
    return call_end(&call, error);
}

static bool check_goal(const Simulation *sim, double time, double end, Error *error)
{
    double now = simulation_time(sim);
    if (!(time >= now && time <= end && isfinite(time)))
        error_set(error, STATUS_BAD_INPUT,
                  "cannot advance to %.17g: the time is %.17g, and time.end is %.17g", time, now,
                  sim->params->time.is_open ? INFINITY : sim->params->time.end);
    if (run_is_cosmological(sim->params) &&
        !(time <= MOST_SCALE_FACTOR &&
          (time <= sim->params->time.end ||
           cosmology_reaches(&cosmology_settings(sim->params)->universe, time))))
        error_set(error, STATUS_BAD_INPUT,
                  "cannot advance to the scale factor %g: a run ends by %g, and while it expands",
                  time, MOST_SCALE_FACTOR);
    if (comm_min(sim->comm, time) != comm_max(sim->comm, time))
        error_set(error, STATUS_BAD_INPUT, "the ranks ask to advance to different times");
    return error_agree(sim->comm, error);
}

AsphodelStatus asphodel_extend(AsphodelSimulation *simulation, double time, AsphodelError *error)
{
    Call call = call_begin();
    Params *params = simulation->params;
    if (check_goal(simulation->sim, time, INFINITY, &call.error) && time > params->time.start &&
        (params->time.is_open || time > params->time.end)) {
        params->time.end = time;
        params->time.is_open = false;
    }
    return call_end(&call, error);
}

static bool has_arrived(const Simulation *sim, double time)
{
    return sim->history.ending == ENDING_REACHED ||
           (simulation_is_at_output(sim) && simulation_time(sim) >= time);
}

/* The wish to stop travels with the step's report, so it costs no message. */
static void take_steps(AsphodelSimulation *simulation, double time, double seconds)
{
    Simulation *sim = simulation->sim;
    if (!simulation_is_at_output(sim) && time < sim->history.epoch.stop_time) {
        fetch_all(sim, TO_CHANGE);
        epoch_shorten(&sim->plan.dial, &sim->history.epoch, &sim->state, time);
        rebuild_tree(sim);
    }
    double start = MPI_Wtime();
    while (!has_arrived(sim, time)) {
        sim->stop_request = MPI_Wtime() - start >= seconds;
        if (!simulation_advance(sim, time, &simulation->failure))
            return;
        health_check(&simulation->health, sim);
        if (sim->report.most.stop_request != 0)
            return;
    }
}

AsphodelStatus asphodel_step(AsphodelSimulation *simulation, double time, double seconds,
                             AsphodelProgress *progress, AsphodelError *error)
{
    Call call = call_begin();
    Simulation *sim = simulation->sim;
    const Error *failure = &simulation->failure;
    double end = sim->params->time.is_open ? sim->params->time.start : sim->params->time.end;
    if (failure->status == STATUS_OK && check_goal(sim, time, end, &call.error))
        take_steps(simulation, time, seconds);
    if (failure->status != STATUS_OK)
        error_set(&call.error, STATUS_FAILED, "%s", failure->message);
    *progress = sim->history.ending == ENDING_REACHED ? ASPHODEL_ENDED
                : has_arrived(sim, time)              ? ASPHODEL_ARRIVED
                                                      : ASPHODEL_UNDER_WAY;
    return call_end(&call, error);
}

AsphodelStatus asphodel_advance(AsphodelSimulation *simulation, double time, AsphodelError *error)
{
    AsphodelProgress progress;
    AsphodelStatus status =
        simulation->params->time.is_open ? asphodel_extend(simulation, time, error) : ASPHODEL_OK;
    if (status == ASPHODEL_OK)
        status = asphodel_step(simulation, time, INFINITY, &progress, error);
    if (status == ASPHODEL_OK)
        simulation_measure(simulation->sim);
    return status;
}
