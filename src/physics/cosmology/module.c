/* Comoving runs. The engine keeps supercomoving time, in which gas and orbits follow their usual
 * laws, and only G grows with the scale factor. docs/cosmology.md has the formulas. */
#include "base/portable_math.h"
#include "engine/statistics.h"
#include "engine/stride.h"
#include "physics/cosmology/adiabat.h"
#include "physics/cosmology/background.h"
#include "physics/cosmology/settings.h"
#include "physics/sph/sph.h"

/* What the expansion has taken from the energy (Irvine 1961; Layzer 1963), at the last stride's
 * end.
 */
enum { LEDGER_SCALE_FACTOR, LEDGER_LOSS, LEDGER_LOSS_PER_E_FOLDING, LEDGER_SIZE };

typedef struct {
    Cosmology universe;
    double hubble_constant;
    Adiabat adiabat;
    double ledger[LEDGER_SIZE];
    double redshift, loss; /* now */
} Expansion;

static double clock_at(const void *self, double a)
{
    const Expansion *expansion = self;
    return cosmology_supercomoving_time(&expansion->universe, a) / expansion->hubble_constant;
}

static double scale_at(const void *self, double clock)
{
    const Expansion *expansion = self;
    return cosmology_scale_factor_at(&expansion->universe, clock * expansion->hubble_constant);
}

static double rate_at(const void *self, double a)
{
    const Expansion *expansion = self;
    return a * a * expansion->hubble_constant * cosmology_expansion_rate(&expansion->universe, a);
}

/* Until now, if the loss per e-folding has meanwhile gone to `rate`. */
static double loss_until(const double ledger[LEDGER_SIZE], double a, double rate)
{
    if (ledger[LEDGER_SCALE_FACTOR] == 0)
        return 0;
    return ledger[LEDGER_LOSS] + (ledger[LEDGER_LOSS_PER_E_FOLDING] + rate) / 2 *
                                     portable_log(a / ledger[LEDGER_SCALE_FACTOR]);
}

static bool keep_ledger(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Expansion *expansion = self;
    if (!stride_ends(sim))
        return true;
    double rate = 2 * statistics_kinetic_energy(sim) +
                  3 * (expansion->adiabat.gamma - 1) * statistics_sum(sim, "thermal_energy") +
                  statistics_sum(sim, "potential_energy");
    double *ledger = expansion->ledger;
    ledger[LEDGER_LOSS] = loss_until(ledger, simulation_time(sim), rate);
    ledger[LEDGER_LOSS_PER_E_FOLDING] = rate;
    ledger[LEDGER_SCALE_FACTOR] = simulation_time(sim);
    return true;
}

static bool measure(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Expansion *expansion = self;
    double a = simulation_time(sim);
    expansion->redshift = 1 / a - 1;
    expansion->loss =
        loss_until(expansion->ledger, a, expansion->ledger[LEDGER_LOSS_PER_E_FOLDING]);
    return true;
}

static void plan_cosmology(void *self, Plan *plan)
{
    if (!run_is_cosmological(plan->params))
        return;
    Expansion *expansion = self;
    expansion->universe = cosmology_settings(plan->params)->universe;
    expansion->hubble_constant =
        cosmology_hubble_constant(&expansion->universe, params_units(plan->params));
    plan->dial = (Dial){clock_at, scale_at, rate_at, expansion};

    Adiabat *adiabat = &expansion->adiabat;
    adiabat->gamma = eos_settings(plan->params)->gamma;
    if (plan->has_gas && adiabat->gamma != USUAL_ADIABATIC_INDEX) {
        adiabat->energy = sph_of(plan)->scheme.hydro->energy;
        plan_pass(plan, STAGE_GRADIENTS, "forces",
                  (Pass){.each = KERNEL(follow_adiabat),
                         .constants = CONSTANTS(*adiabat),
                         .only_gas = true});
    }
    plan_saved(plan, "expansion_ledger", expansion->ledger, LEDGER_SIZE);
    plan_statistic(plan, "redshift", &expansion->redshift);
    plan_statistic(plan, "redshifted_energy", &expansion->loss);
    plan_fetching_task(plan, STAGE_KICKED, "kick", keep_ledger, expansion);
    plan_fetching_task(plan, STAGE_MEASURE, NULL, measure, expansion);
}

const Module cosmology_module = {.keys = &cosmology_keys,
                                 .resolve = cosmology_resolve,
                                 .size = sizeof(Expansion),
                                 .plan = plan_cosmology};
