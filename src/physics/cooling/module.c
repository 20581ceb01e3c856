#include "physics/disk/module.h"
#include "params/read.h"
#include "physics/cooling/beta.h"
#include "physics/sph/sph.h"

typedef enum { COOLING_NONE, COOLING_BETA } CoolingType;

typedef struct {
    CoolingType type;
    double beta;
} CoolingSettings;

#define SETTING(member, kind) PARAM_ROW(CoolingSettings, "cooling." #member, member, kind)

static const ParamRow rows[] = {
    {SETTING(type, CHOICE), CHOICES("none", "beta"), .fallback = "none",
     .help = "How ideal gas loses heat. It is beta if cooling.beta is given."},
    {SETTING(beta, REAL), POSITIVE, .derived = "none",
     .help = "The cooling time, times the angular frequency of a circular orbit."},
};

static const ParamTable keys = {rows, COUNT_OF(rows), sizeof(CoolingSettings)};

static bool resolve(const ResolveContext *run, Error *error)
{
    Params *params = run->params;
    const CoolingSettings *settings = params_settings(params, &keys);
    if (!isnan(settings->beta))
        params_suggest(params, "cooling.type", "beta");
    if (settings->type == COOLING_NONE)
        return isnan(settings->beta) || params_refuse(params, "cooling.beta", error,
                                                      "cooling.beta needs cooling.type: beta");
    if (isnan(settings->beta))
        return params_refuse(params, "cooling.type", error, "cooling.type beta needs cooling.beta");
    if (eos_settings(params)->type != EOS_IDEAL)
        return params_refuse(
            params, "cooling.type", error,
            "cooling needs eos.type: ideal; every other gas has its temperature set");
    return disk_check_centers(run, "cooling.type", "cooling.type beta", error);
}

static bool cool(void *self, Simulation *sim, Error *error)
{
    (void)error;
    BetaCooling *cooling = self;
    cooling->time_unit = scales_unit(&sim->state.box.scales, 0, 0, 1);
    disk_find_centers(sim, &cooling->centers);
    launch(
        sim,
        &(Pass){.each = KERNEL(cool_by_beta), .constants = CONSTANTS(*cooling), .only_gas = true});
    return true;
}

static void read_radiated(const void *self, const Simulation *sim, const LeafSample *leaf,
                          double *per_mass)
{
    const double *radiated = double_column(&sim->state, ((const BetaCooling *)self)->radiated, 0);
    for (size_t k = 0; k < leaf->count; k++)
        per_mass[k] = radiated[leaf->first + k] * scales_unit(&sim->state.box.scales, 2, 0, -2);
}

static void plan_cooling(void *self, Plan *plan)
{
    const CoolingSettings *settings = params_settings(plan->params, &keys);
    if (settings->type == COOLING_NONE || !plan->has_gas)
        return;
    BetaCooling *cooling = self;
    cooling->beta = settings->beta;
    cooling->energy = sph_of(plan)->scheme.hydro->energy;
    cooling->radiated = plan_field(plan, (FieldRow){"radiated", .type = FIELD_DOUBLE});
    plan_task(plan, STAGE_GRADIENTS, "cooling", cool, cooling);
    plan_total(plan, (Total){"radiated_energy", .read = read_radiated, .self = cooling,
                             .is_record = true});
}

const Module cooling_module = {
    .keys = &keys, .resolve = resolve, .size = sizeof(BetaCooling), .plan = plan_cooling};
