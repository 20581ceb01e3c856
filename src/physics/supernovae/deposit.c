/* Mechanical feedback, after Kimm & Cen (2014) and Hopkins et al. (2018): the gas gets the state
 * that the remnant would have on having swept up that much mass. */
#include "physics/supernovae/deposit.h"

#include "base/constants.h"
#include "base/geometry.h"
#include "base/portable_math.h"
#include "physics/cooling/settings.h"
#include "physics/supernovae/settings.h"
#include "physics/walls/settings.h"

/* Of the energy of Sedov's blast wave. */
static const double KINETIC_SHARE = 0.283;

/* The fit of Kim & Ostriker (2015), with the powers of energy and metallicity that Thornton et al.
 * (1998) found. Below a hundredth of the Sun's, metals no longer matter. */
double terminal_momentum(const Params *params, double energy, double density, double metallicity)
{
    const Units units = params_units(params);
    const double usual = 2.8e5 * CGS_SOLAR_MASS * 1e5;
    return usual / (units.mass * units.length / units.time) *
           portable_pow(energy * energy_unit_in_ergs(params) / USUAL_SUPERNOVA_ENERGY, 16. / 17) *
           portable_pow(density * hydrogen_per_density(params), -0.17) *
           portable_pow(fmax(metallicity, 0.01), -0.14);
}

/* Sums over the gas, by mass and weight. */
typedef struct {
    double mass, density, energy, metallicity, direction[3];
    double inertia; /* by the square of the weight */
    double weights[RECEIVERS_PER_BURST];
} Surroundings;

/* Leaves the weighted directions in the injections' velocities. The weights fall to almost zero at
 * the farthest, so it hardly matters which of several that is. */
static Surroundings weigh(const Receiver *gas, size_t count, Injection *injections)
{
    double reach = 1.001 * gas[count - 1].distance;
    Surroundings sums = {0};
    for (size_t k = 0; k < count; k++) {
        double r = gas[k].distance, q = r > 0 ? r / reach : 0;
        double weight = gas[k].is_active ? 1 - q * q : 0, mass = weight * gas[k].mass;
        sums.weights[k] = weight;
        sums.mass += mass;
        sums.inertia += mass * weight;
        sums.density += mass * gas[k].density;
        sums.energy += mass * gas[k].energy;
        sums.metallicity += mass * gas[k].metallicity;
        for (int axis = 0; axis < 3; axis++) {
            injections[k].velocity[axis] = r > 0 ? weight * gas[k].offset[axis] / r : 0;
            sums.direction[axis] += gas[k].mass * injections[k].velocity[axis];
        }
    }
    return sums;
}

/* A push by `speed` times the injections' velocities adds the kinetic energy speed (outflow + speed
 * inertia / 2). */
typedef struct {
    double outflow, inertia;
} Response;

/* Takes the net momentum out of the injections' velocities. */
static Response balance(const Surroundings *sums, const Receiver *gas, size_t count,
                        Injection *injections)
{
    Response response = {0};
    for (size_t k = 0; k < count; k++) {
        double *push = injections[k].velocity;
        for (int axis = 0; axis < 3; axis++)
            push[axis] -= sums->weights[k] * sums->direction[axis] / sums->mass;
        response.outflow += gas[k].mass * vector_dot(push, gas[k].velocity);
        response.inertia += gas[k].mass * vector_dot(push, push);
    }
    return response;
}

typedef struct {
    double kinetic;  /* the share of the energy that the push may take */
    double kept;     /* of the heat that is left; the rest counts as radiated */
    double momentum; /* the most that the push may give */
} Budget;

/* A bubble of few particles has too high a density and pressure at its edge, and would drive its
 * shell to 1.8 times the right momentum. So the coarser the gas, the less heat it keeps and the
 * more the push has to do. The two constants are fitted to single remnants from n_H = 0.03 to 100 /
 * cm^3, and have no effect in the limit of light particles. In gas that is hot already, no shell
 * forms. */
static Budget budget_with_cooling(const Params *params, const Burst *burst,
                                  const Surroundings *sums)
{
    const double factor = 3.2, density_power = -0.1;
    double density = sums->density / sums->mass, energy = burst->count * burst->energy;
    double momentum = burst->count * terminal_momentum(params, burst->energy, density,
                                                       sums->metallicity / sums->mass);
    double cooling_mass = momentum * (momentum / (2 * energy));
    double coarseness = factor * sqrt(sums->mass / cooling_mass);
    double coldness = fmax(1 - sums->energy / sums->mass * cooling_mass / energy, 0);
    double lost = coldness * coarseness / (1 + coarseness);
    double trend = portable_pow(density * hydrogen_per_density(params), density_power * lost);
    return (Budget){fmin(trend * fmax(KINETIC_SHARE, lost * lost), 1), fmin(trend * (1 - lost), 1),
                    momentum};
}

bool deposit(const Params *params, const Burst *burst, const Receiver *gas, size_t count,
             Injection *injections)
{
    Surroundings sums = weigh(gas, count, injections);
    if (sums.mass == 0)
        return false;
    /* A wall within reach takes up the push across it, as the burst's mirror image would. */
    for (int axis = 0; axis < 3; axis++)
        if (walls_clearance(params, axis, burst->position[axis]) < gas[count - 1].distance)
            sums.direction[axis] = 0;
    const Response response = balance(&sums, gas, count, injections);
    const Budget budget = cooling_is_radiative(params) ? budget_with_cooling(params, burst, &sums)
                                                       : (Budget){KINETIC_SHARE, 1, INFINITY};
    double energy = burst->count * burst->energy, kinetic = budget.kinetic * energy;
    /* Gas that already streams away takes that energy with a smaller push. */
    double outflow = fmax(response.outflow, 0);
    double speed =
        fmin(2 * kinetic / (outflow + sqrt(outflow * outflow + 2 * sums.inertia * kinetic)),
             budget.momentum / sums.mass);
    double heat = fmax(energy - speed * (response.outflow + speed * response.inertia / 2), 0);
    for (size_t k = 0; k < count; k++) {
        double share = heat * (sums.weights[k] / sums.mass);
        vector_scale(injections[k].velocity, speed);
        injections[k].heat = share * budget.kept;
        injections[k].radiated = share - injections[k].heat;
    }
    return true;
}
