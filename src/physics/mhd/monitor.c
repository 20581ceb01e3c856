#include "physics/mhd/monitor.h"

#include "base/exact_sum.h"
#include "base/log.h"
#include "engine/fetch.h"
#include "engine/view.h"
#include "params/convert.h"
#include "physics/mhd/units.h"

/* Of the mean strength over the volume. The error of a much weaker field does not matter. */
static const double negligible_share = 0.01;

/* A first field gets a warning if h |div B| is over this share of |B|. With more particles any
 * smooth field passes that, so it also gets one above a share of its variation, unless that is
 * mere rounding. */
static const double tolerated_error = 0.02, tolerated_variation = 0.25, rounding = 1e-5;

typedef struct {
    const MagnetizedGas *of;
    double mean_error, largest_error;
    bool is_starting;
} Monitor;

enum {
    SUM_GAS,
    SUM_MASS,
    SUM_VOLUME,
    SUM_STRENGTH,
    SUM_MAGNETIC,
    SUM_THERMAL,
    SUM_VARIATION,
    SUM_DIVERGENCE,
    SUM_ERROR,
    SUMS
};

typedef struct {
    double of[SUMS]; /* from the strength to h |div B|, over the volume */
    double largest_error;
} Survey;

static void survey_particle(const MagnetizedGas *of, const State *state, size_t i, double floor,
                            Survey *survey)
{
    GasField gas = gas_field(of, state, i);
    double mass = state->particles.mass[i], volume = mass / gas.density;
    double strength = sqrt(gas.squared), energy = predict_field(state, of->hydro->energy, 0, i);
    double error = fabsf(float_column(state, of->magnetic->divergence, 0)[i]);
    double divergence = error * strength;
    error *= strength < floor ? strength / floor : 1;
    const double values[SUMS] = {
        [SUM_GAS] = 1,
        [SUM_MASS] = mass,
        [SUM_VOLUME] = volume,
        [SUM_STRENGTH] = volume * strength,
        [SUM_MAGNETIC] = volume * gas.squared / 2,
        [SUM_THERMAL] =
            volume * eos_evaluate(&of->hydro->eos, (float)gas.density, (float)energy).pressure,
        [SUM_VARIATION] = volume * float_column(state, of->magnetic->variation, 0)[i],
        [SUM_DIVERGENCE] = volume * divergence,
        [SUM_ERROR] = error};
    for (int k = 0; k < SUMS; k++)
        survey->of[k] += values[k];
    survey->largest_error = MAX(survey->largest_error, error);
}

/* Collective. A field below `floor` counts as that strong in its error. */
static Survey survey_gas(const MagnetizedGas *of, const Simulation *sim, double floor)
{
    fetch_all(sim, TO_READ);
    const State *state = &sim->state;
    ExactSum sums[SUMS] = {0};
    Survey all = {{0}, 0};
    for (size_t leaf = 0; leaf < leaves_for(state->particles.count); leaf++) {
        Survey some = {{0}, 0};
        FOR_EACH_BIT (k, gas_in_leaf(&state->particles, leaf))
            survey_particle(of, state, leaf * LEAF_SIZE + k, floor, &some);
        for (int k = 0; k < SUMS; k++)
            exact_sum_add(&sums[k], some.of[k]);
        all.largest_error = MAX(all.largest_error, some.largest_error);
    }
    exact_sum_reduce(sim->comm, sums, SUMS);
    for (int k = 0; k < SUMS; k++)
        all.of[k] = exact_sum_value(&sums[k]);
    all.largest_error = comm_max(sim->comm, all.largest_error);
    return all;
}

static bool measure(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Monitor *monitor = self;
    Survey survey = survey_gas(monitor->of, sim, 0);
    if (survey.of[SUM_GAS] > 0)
        survey = survey_gas(monitor->of, sim,
                            negligible_share * survey.of[SUM_STRENGTH] / survey.of[SUM_VOLUME]);
    monitor->mean_error = survey.of[SUM_ERROR] / MAX(survey.of[SUM_GAS], 1);
    monitor->largest_error = survey.largest_error;
    return true;
}

static bool note_start(void *self, Simulation *sim, Error *error)
{
    (void)sim, (void)error;
    ((Monitor *)self)->is_starting = true;
    return true;
}

static void check_divergence(MPI_Comm comm, const double sum[SUMS])
{
    double error = sum[SUM_DIVERGENCE] / sum[SUM_STRENGTH];
    if (error > tolerated_error ||
        (error > rounding && sum[SUM_DIVERGENCE] > tolerated_variation * sum[SUM_VARIATION]))
        log_warning(comm,
                    "the magnetic field is far from free of divergence: on average, h |div B| is "
                    "%.2g of |B|, and %.2g of the difference between neighbors. The cleaning will "
                    "change the field and turn some of it into heat; MagneticDivergence in "
                    "output.fields shows where",
                    error, sum[SUM_DIVERGENCE] / sum[SUM_VARIATION]);
}

/* The first forces have found the divergence. */
static bool describe_start(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Monitor *monitor = self;
    if (!monitor->is_starting)
        return true;
    monitor->is_starting = false;
    const Survey survey = survey_gas(monitor->of, sim, 0);
    const double *sum = survey.of;
    char convention[CONVENTION_SIZE];
    mhd_convention(sim->params, convention);
    if (!(sum[SUM_MAGNETIC] > 0)) {
        log_info(sim->comm, "The magnetic field is in %s, and is zero everywhere", convention);
        return true;
    }
    double speed = sqrt(2 * sum[SUM_MAGNETIC] / sum[SUM_MASS]) * sim->state.box.scales.velocity;
    Units units = params_units(sim->params);
    char *physical = params_has_units(sim->params)
                         ? memory_format(" (%.4g km/s)", speed * units.length / units.time / 1e5)
                         : NULL;
    log_info(sim->comm,
             "The magnetic field is in %s: its rms is %.4g, the Alfven speed %.4g%s, and the "
             "plasma beta %.4g",
             convention, sqrt(2 * sum[SUM_MAGNETIC] / sum[SUM_VOLUME]) * monitor->of->unit, speed,
             physical ? physical : "", sum[SUM_THERMAL] / sum[SUM_MAGNETIC]);
    free(physical);
    check_divergence(sim->comm, sum);
    return true;
}

void monitor_plan(Plan *plan, const MagnetizedGas *of)
{
    Monitor *monitor = plan_keep(plan, NEW_ZEROED(Monitor, 1));
    monitor->of = of;
    plan_statistic(plan, "divergence_error", &monitor->mean_error);
    plan_statistic(plan, "largest_divergence_error", &monitor->largest_error);
    plan_fetching_task(plan, STAGE_MEASURE, NULL, measure, monitor);
    plan_fetching_task(plan, STAGE_START, NULL, note_start, monitor);
    plan_fetching_task(plan, STAGE_KICKED, "kick", describe_start, monitor);
}
