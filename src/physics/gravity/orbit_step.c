#include "physics/gravity/orbit_step.h"

#include <math.h>

/* Angles and shares of a distance per step, in units of gravity.step_accuracy. Gas forgets its
 * orbit in a few turns, while the errors of a collisionless pair add up for good. */
static const double angle_of_gas = 2, angle_of_collisionless = 0.5;
static const double approach = 4;

/* A plunge is the excess of the kinetic over the binding energy, in units of the latter: at the
 * pericenter of a Kepler orbit, 2 e / (1 - e). That of a parabola has to be cut off. */
static const double deepest_plunge = 100, weight_of_plunge = 4;

/* A criterion that seems to change by more than this share of the time passed is noise. */
static const double steepest_trend = 0.5;

double orbit_step_among_particles(const Surroundings *here, double accuracy)
{
    double angle = accuracy * (here->is_gas ? angle_of_gas : angle_of_collisionless);
    return fmin(angle / sqrt(here->frequency_squared),
                sqrt(2 * accuracy * here->plummer_length / here->pull));
}

/* The pull dips in the plane of a disk and flickers with every neighbor. Steps that follow it
 * change just where their error is unusual, and that heats a galaxy. Around a point mass or in a
 * Hernquist sphere, pull / depth^2 is the same everywhere. Its mean spans orbits, because one that
 * lags within an orbit is not symmetric in time. */
double orbit_smooth_pull(double pull, double depth, float *steepness)
{
    const double updates_in_mean = 128, least_share = 0.5, largest_outlier = 4;
    if (!(depth > 0))
        return pull;
    double now = pull / (depth * depth), mean = *steepness > 0 ? *steepness : now;
    mean += (MIN(now, largest_outlier * mean) - mean) / updates_in_mean;
    *steepness = (float)mean;
    return MAX(mean * depth * depth, least_share * pull);
}

double orbit_step_in_fields(const Passage *here, double accuracy)
{
    /* The error of a step grows with the kinetic energy, and counts against the binding energy. Gas
     * does not keep the latter. */
    double kinetic = here->speed_squared / 2, binding = fabs(kinetic + here->potential);
    double plunge = here->is_gas || kinetic <= binding ? 0 : kinetic / binding - 1;
    double by_angle =
        here->frequency_squared * (1 + weight_of_plunge * MIN(plunge, deepest_plunge));
    return accuracy / sqrt(MAX(by_angle, here->crossing_squared / (approach * approach)));
}

/* A step that is chosen by its start is too long on the way in and too short on the way out, and
 * the energy drifts. One that is chosen by its middle is the same forward and backward in time
 * (Hut, Makino & McMillan 1995). Extrapolation replaces their iteration. */
void limit_step_symmetrically(const State *state, size_t i, double step, int criterion, float *last)
{
    double elapsed = time_since_update(state, i);
    bool known = elapsed > 0 && *last > 0 && isfinite(step + *last);
    double trend = known ? (step - *last) / elapsed : 0;
    trend = MIN(MAX(trend, -steepest_trend), steepest_trend);
    *last = (float)step;
    limit_step(&state->particles, i, (float)(step / (1 - trend / 2)), criterion);
}
