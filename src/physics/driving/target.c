#include "physics/driving/target.h"

#include "engine/statistics.h"
#include "physics/cooling/settings.h"
#include "physics/driving/settings.h"
#include "physics/sph/settings.h"

/* The speed follows the sound speed until the driving itself has doubled that. */
static const double MOST_HEATING = 4;
/* Gas that has radiated this share of the recent work counts as in balance. */
static const double RADIATED_SHARE = 0.5;
/* In turnover times. Cold gas keeps its heat for a while, until it is warm enough to radiate. */
static const double TIME_TO_WARM_UP = 4;

static void follow_own_energy(Target *target, const Simulation *sim, const GasMeans *gas,
                              double turnovers)
{
    double work = statistics_sum(sim, "driven_energy");
    double excess = RADIATED_SHARE * work - statistics_sum(sim, "radiated_energy");
    bool is_first = target->own_energy == 0;
    target->excess += (excess - target->excess) * (is_first ? 1 : fmin(turnovers, 1));
    bool is_balanced = cooling_is_radiative(sim->params) && excess < target->excess;
    double own = is_first || is_balanced ? gas->energy : gas->energy - work / gas->mass;
    target->own_energy = fmax(target->own_energy, own);
}

void target_update(Target *target, const Simulation *sim, const GasMeans *gas, double turnovers)
{
    const DrivingSettings *settings = driving_settings(sim->params);
    double held = target->held + turnovers;
    target->held = 0;
    if (isnan(settings->mach)) {
        target->speed = settings->velocity;
        return;
    }
    if (!(gas->sound_speed > 0))
        return;
    target->speed = settings->mach * gas->sound_speed;
    if (eos_settings(sim->params)->type != EOS_IDEAL)
        return;
    follow_own_energy(target, sim, gas, turnovers);
    double allowed = MOST_HEATING * target->own_energy / gas->energy;
    if (allowed < 1) {
        target->speed *= sqrt(allowed);
        target->held = held;
    }
}

bool target_is_missed(const Target *target, const Params *params)
{
    return target->held > (cooling_is_radiative(params) ? TIME_TO_WARM_UP : 0);
}
