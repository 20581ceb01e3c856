#include "physics/driving/driving.h"

#include "base/log.h"
#include "engine/launch.h"
#include "engine/statistics.h"
#include "params/read.h"
#include "physics/driving/settings.h"

/* In the time that the flow, or else sound, takes to cross a wavelength. */
static const double KNOTS_PER_TURNOVER = 32, KNOTS_PER_SOUND_PERIOD = 16;

/* Momentum that the force has given all the same is taken back over so many updates. Sleeping
 * particles answer up to one update late, so a single one would overshoot. */
static const double PAYBACK_UPDATES = 2;

const char *const driven_momenta[3] = {"driven_momentum_x", "driven_momentum_y",
                                       "driven_momentum_z"};

static double turnover_time(const Driving *driving)
{
    return driving->modes.wavelength / driving->target.speed;
}

static double knot_interval(const Driving *driving)
{
    return driving->pattern.times[1] - driving->pattern.times[0];
}

static double acceleration_unit(const Simulation *sim)
{
    return scales_unit(&sim->state.box.scales, 1, 0, -2);
}

static double origin_at(const Driving *driving, int axis, double time)
{
    return driving->origin[axis] + driving->velocity[axis] * (time - driving->updated);
}

static void set_waves(const Driving *driving, const Simulation *sim, double time, Waves *waves)
{
    const Box *box = &sim->state.box;
    double amplitude = driving->control.strength * driving->target.speed / turnover_time(driving);
    pattern_waves(&driving->pattern, &driving->modes, driving_settings(sim->params)->solenoidal,
                  time, amplitude / acceleration_unit(sim), waves);
    for (int axis = 0; axis < box->dimension; axis++)
        waves->origin[axis] = box_encode(
            box, axis, origin_at(driving, axis, time) - box->drift[axis] * (time - box->start));
}

/* The mean of the waves is taken halfway to the next knot, where it stands for all of the way. */
static void cancel_mean(Driving *driving, Simulation *sim, const GasMeans *gas, double elapsed)
{
    double now = sim->state.time, ahead = (driving->pattern.times[1] - now) / 2, mean[3];
    Preview preview = {.ahead = ahead / scales_unit(&sim->state.box.scales, 0, 0, 1),
                       .answer = driving->preview};
    set_waves(driving, sim, now + ahead, &preview.waves);
    gas_preview(sim, &preview, mean);
    double payback = PAYBACK_UPDATES * fmax(elapsed, knot_interval(driving));
    for (int axis = 0; axis < 3; axis++) {
        double given = statistics_sum(sim, driven_momenta[axis]);
        driving->uniform[axis] = -mean[axis] * acceleration_unit(sim) - given / gas->mass / payback;
    }
}

static void warn_of_misses(Driving *driving, const Simulation *sim)
{
    if (target_is_missed(&driving->target, sim->params) && driving->has_warned_of_heat == 0) {
        driving->has_warned_of_heat = 1;
        log_warning(
            sim->comm,
            "by time %.4g, the driving has doubled the sound speed. The rms speed stays at "
            "%.4g, and the Mach number falls below driving.mach while the gas keeps its heat. "
            "Let it cool faster, choose eos.type: isothermal, or give driving.velocity",
            sim->state.time, driving->target.speed);
    }
    if (control_is_overruled(&driving->control) && driving->has_warned_of_speed == 0) {
        driving->has_warned_of_speed = 1;
        log_warning(sim->comm,
                    "at time %.4g, the gas stays faster than the rms speed of %.4g that it is "
                    "driven to, though the force is all but off; driving cannot slow it down",
                    sim->state.time, driving->target.speed);
    }
}

static bool update(Driving *driving, Simulation *sim, Error *error)
{
    const GasMeans gas = gas_measure(sim);
    double now = sim->state.time;
    double elapsed = driving->target.speed > 0 ? now - driving->updated : 0;
    target_update(&driving->target, sim, &gas, elapsed / turnover_time(driving));
    if (driving->target.speed == 0)
        return params_refuse(sim->params, "driving.mach", error,
                             "driving.mach needs a sound speed, and the gas has no internal "
                             "energy; give it a temperature, or use driving.velocity");
    double turnover = turnover_time(driving);
    /* No force gives one particle a speed around its own mean. */
    if (sim->counts[TYPE_GAS] == 1)
        driving->control = (Control){0};
    else
        control_update(&driving->control, gas.speed / driving->target.speed, elapsed / turnover);
    warn_of_misses(driving, sim);
    double interval = driving->modes.wavelength / fmax(KNOTS_PER_TURNOVER * driving->target.speed,
                                                       KNOTS_PER_SOUND_PERIOD * gas.sound_speed);
    pattern_advance(&driving->pattern, &driving->modes,
                    (uint64_t)driving_settings(sim->params)->seed, now, interval, turnover);
    for (int axis = 0; axis < driving->modes.dimension; axis++) {
        driving->origin[axis] =
            box_nearest_offset(&sim->state.box, axis, origin_at(driving, axis, now));
        driving->velocity[axis] = gas.velocity[axis];
    }
    driving->updated = now;
    cancel_mean(driving, sim, &gas, elapsed);
    return true;
}

bool driving_accelerate(void *self, Simulation *sim, Error *error)
{
    Driving *driving = self;
    if (sim->counts[TYPE_GAS] == 0)
        return true;
    if (pattern_is_due(&driving->pattern, &driving->modes, sim->state.time)) {
        bool before = host_work_begin(sim), ok = update(driving, sim, error);
        host_work_end(sim, before);
        if (!ok)
            return false;
    }
    Force *force = &driving->force;
    set_waves(driving, sim, sim->state.time, &force->waves);
    for (int axis = 0; axis < 3; axis++)
        force->uniform[axis] = (float)(driving->uniform[axis] / acceleration_unit(sim));
    force->longest_step =
        (float)(knot_interval(driving) / scales_unit(&sim->state.box.scales, 0, 0, 1));
    launch(sim,
           &(Pass){.each = KERNEL(driving_push), .constants = CONSTANTS(*force), .only_gas = true});
    return true;
}
