/* Dense, cool gas turns into stars, a whole particle at a time. */
#include "physics/star_formation/module.h"

#include <inttypes.h>

#include "base/constants.h"
#include "base/log.h"
#include "base/random.h"
#include "engine/population.h"
#include "params/read.h"
#include "physics/cooling/module.h"
#include "physics/cooling/settings.h"
#include "physics/cooling/temperature.h"
#include "physics/gravity/settings.h"
#include "physics/mhd/module.h"
#include "physics/sph/sph.h"
#include "physics/star_formation/schmidt.h"

/* In seconds: the lives of the heaviest and of the lightest stars that explode. */
static const double FIRST_SUPERNOVA = 3.4e6 * CGS_YEAR, LAST_SUPERNOVA = 37.5e6 * CGS_YEAR;
/* In seconds: by which a star's supernovae may be late. */
static const double MOST_DELAY = 1e6 * CGS_YEAR;
static const double USUAL_MASS_PER_SUPERNOVA = 100 * CGS_SOLAR_MASS;

#define PENDING "PendingSupernovae"

typedef struct {
    bool enabled, feedback;
    double hydrogen_density, max_temperature, efficiency, mass_per_supernova;
    int64_t seed;
} StarFormationSettings;

static const Measure measure_number_density = {
    .name = "a number density", .example = "0.1 cm^-3", .length = -3, .is_cgs = true};

#define SETTING(member, kind)                                                                      \
    PARAM_ROW(StarFormationSettings, "star_formation." #member, member, kind)

static const ParamRow rows[] = {
    {SETTING(enabled, FLAG), .fallback = "false", .is_switch = true,
     .help = "Whether gas forms stars. To name this section, or any key of it, turns that on."},
    {SETTING(hydrogen_density, REAL), MEASURES(number_density), POSITIVE, .fallback = "0.1",
     .help = "In atoms per cm^3. Only denser gas forms stars."},
    {SETTING(max_temperature, REAL), MEASURES(temperature), POSITIVE, .fallback = "3e4",
     .help = "In kelvin. Only colder ideal gas forms stars."},
    {SETTING(efficiency, REAL), .range = "(0, 1]", .fallback = "0.02",
     .help = "The share of that gas that turns into stars in a free-fall time."},
    {SETTING(feedback, FLAG), .fallback = "true", .help = "Whether the stars set off supernovae."},
    {SETTING(mass_per_supernova, REAL), MEASURES(mass), POSITIVE, .derived = "100 Msun",
     .help = "The mass of stars that gives one supernova."},
    {SETTING(seed, INTEGER), NOT_NEGATIVE, .fallback = "1",
     .help = "Selects which particles become stars, and when they explode."},
};

static const ParamTable keys = {rows, COUNT_OF(rows), sizeof(StarFormationSettings)};

extern const Module star_formation_module;

static const StarFormationSettings *settings_of(const Params *params)
{
    return params_settings(params, &keys);
}

bool stars_form(const Params *params)
{
    return settings_of(params)->enabled;
}

bool stars_give_feedback(const Params *params)
{
    return settings_of(params)->enabled && settings_of(params)->feedback;
}

float *stars_pending_supernovae(const Simulation *sim)
{
    const Schmidt *law = plan_module(&sim->plan, &star_formation_module);
    return float_column(&sim->state, law->pending, 0);
}

/* In the user's units. All of a star's supernovae go off together, at an age that is drawn for its
 * ID. */
static double time_to_supernovae(const Schmidt *law, const Simulation *sim, size_t i)
{
    const State *state = &sim->state;
    if (!(float_column(state, law->pending, 0)[i] > 0))
        return INFINITY;
    double draw = random_uniform(&(Random){law->seed, state->particles.id[i], 0});
    double life = (FIRST_SUPERNOVA + draw * (LAST_SUPERNOVA - FIRST_SUPERNOVA)) /
                  params_units(sim->params).time;
    return life - (state->time - double_column(state, law->formation_time, 0)[i] * law->time_unit);
}

IndexList stars_exploding(const Simulation *sim)
{
    const Schmidt *law = plan_module(&sim->plan, &star_formation_module);
    IndexList stars = {0};
    for (size_t k = 0; k < sim->active.all.count && sim->counts[TYPE_STAR] > 0; k++)
        if (time_to_supernovae(law, sim, sim->active.all.items[k]) <= 0)
            LIST_APPEND(&stars, sim->active.all.items[k]);
    return stars;
}

/* A star would otherwise sleep through the time of its supernovae. */
static void limit_steps_of_stars(const Schmidt *law, const Simulation *sim)
{
    double delay = MOST_DELAY / params_units(sim->params).time;
    for (size_t k = 0; k < sim->active.all.count && sim->counts[TYPE_STAR] > 0; k++) {
        size_t i = sim->active.all.items[k];
        double left = time_to_supernovae(law, sim, i);
        if (left > 0)
            limit_step(&sim->state.particles, i, (float)((left + delay) / law->time_unit),
                       law->criterion);
    }
}

static bool prepare(MPI_Comm comm, Params *params, ParticleSet *set, Error *error)
{
    const double *pending =
        settings_of(params)->enabled ? particle_set_dataset(set, PENDING) : NULL;
    for (size_t i = 0; pending && i < set->count && error->status == STATUS_OK; i++) {
        double most = ceil(set->mass[i] * params_units(params).mass / CGS_SOLAR_MASS);
        if (set->type[i] == TYPE_STAR &&
            !(pending[i] >= 0 && pending[i] <= most && pending[i] == floor(pending[i])))
            params_refuse(params, "initial_conditions.file", error,
                          "star %" PRIu64 " has " PENDING
                          " = %g; it must be a whole number, and at most one per solar mass",
                          set->id[i], pending[i]);
    }
    return error_agree(comm, error);
}

/* NULL if the run can form stars. */
static const char *obstacle(const ResolveContext *run)
{
    const Params *params = run->params;
    if (run->counts[TYPE_GAS] == 0 || hydro_settings(params)->scheme == SCHEME_LIQUID)
        return "needs gas";
    if (params->dimension != 3)
        return "needs three dimensions";
    if (params->units.are_assumed)
        return "needs to know what the run's numbers mean; set units";
    if (run->body_type == TYPE_STAR)
        return "makes particles of type 4, so sinks.type has to be another";
    if (stars_give_feedback(params) && eos_settings(params)->type != EOS_IDEAL)
        return "needs eos.type: ideal for its supernovae, or star_formation.feedback: false";
    return NULL;
}

static bool resolve(const ResolveContext *run, Error *error)
{
    Params *params = run->params;
    const StarFormationSettings *settings = settings_of(params);
    if (!settings->enabled)
        return true;
    if (obstacle(run))
        return params_refuse(params, "star_formation.enabled", error, "star formation %s",
                             obstacle(run));
    double mass_unit = params_units(params).mass;
    params_suggest(params, "star_formation.mass_per_supernova", "%.17g",
                   USUAL_MASS_PER_SUPERNOVA / mass_unit);
    double solar_masses = settings->mass_per_supernova * mass_unit / CGS_SOLAR_MASS;
    if (solar_masses < 1 || solar_masses > 1e6)
        return params_refuse(params, "star_formation.mass_per_supernova", error,
                             "star_formation.mass_per_supernova is %.4g Msun, and must be from 1 "
                             "to 1e6; write it with its unit",
                             solar_masses);
    log_info(run->comm, "Gas with n_H above %g / cm^3, a density of %.4g, forms stars of type %d",
             settings->hydrogen_density, settings->hydrogen_density / hydrogen_per_density(params),
             TYPE_STAR);
    return gravity_check_softening(params, (const int64_t[PARTICLE_TYPES]){[TYPE_STAR] = 1}, error);
}

static bool fit(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Schmidt *law = self;
    const Params *params = sim->params;
    const StarFormationSettings *settings = settings_of(params);
    const Scales *scales = &sim->state.box.scales;
    law->time_unit = scales_unit(scales, 0, 0, 1);
    law->least_density =
        settings->hydrogen_density / hydrogen_per_density(params) / scales_unit(scales, -3, 1, 0);
    law->most_energy =
        eos_settings(params)->type == EOS_IDEAL
            ? gas_energy_at(params, settings->max_temperature) / scales_unit(scales, 2, 0, -2)
            : INFINITY;
    double constant = gravity_settings(params)->constant / scales_unit(scales, 3, -1, -2);
    law->rate_factor = settings->efficiency * sqrt(32 * constant / (3 * M_PI));
    law->supernovae_per_mass = settings->feedback ? scales->mass / settings->mass_per_supernova : 0;
    return true;
}

static bool form_stars(void *self, Simulation *sim, Error *error)
{
    (void)error;
    launch(sim, &(Pass){.each = KERNEL(choose_stars),
                        .constants = CONSTANTS(*(Schmidt *)self),
                        .only_gas = true});
    IndexList chosen = select_flagged(sim, active_gas(&sim->active), FLAG_BECOMES_STAR);
    population_convert(sim, &chosen, TYPE_STAR);
    LIST_FREE(&chosen);
    if (stars_give_feedback(sim->params))
        limit_steps_of_stars(self, sim);
    return true;
}

static void read_is_new(const void *self, const Simulation *sim, const LeafSample *leaf,
                        double *per_mass)
{
    const uint8_t *is_new = sim->state.particles.of_modules[((const Schmidt *)self)->is_new.column];
    for (size_t k = 0; k < leaf->count; k++)
        per_mass[k] = is_new[leaf->first + k];
}

static void plan_star_formation(void *self, Plan *plan)
{
    if (!settings_of(plan->params)->enabled)
        return;
    Schmidt *law = self;
    const Hydro *hydro = sph_of(plan)->scheme.hydro;
    law->seed = (uint64_t)settings_of(plan->params)->seed;
    law->density = hydro->density;
    law->energy = hydro->energy;
    if (mhd_constants(plan))
        law->field_per_density = mhd_constants(plan)->per_density;
    if (eos_settings(plan->params)->type == EOS_IDEAL)
        law->radiated = cooling_plan_radiated(plan);
    law->formation_time =
        plan_field(plan, (FieldRow){"formation_time", FIELD_DOUBLE,
                                    .dataset = {"StellarFormationTime", .time = 1,
                                                .only_type = TYPE_STAR, .usual = true},
                                    .is_input = true});
    law->pending =
        plan_field(plan, (FieldRow){"pending_supernovae",
                                    .dataset = {PENDING, .only_type = TYPE_STAR, .usual = true},
                                    .is_input = true});
    law->is_new = plan_field(plan, (FieldRow){"is_new_star", .type = FIELD_U8});
    law->criterion = plan_criterion(plan, "star formation");
    plan->needs_ended_ticks = true;
    plan_task(plan, STAGE_FIT, NULL, fit, law);
    plan_task(plan, STAGE_KICKED, "star_formation", form_stars, law);
    plan_total(plan,
               (Total){"formed_stellar_mass", .read = read_is_new, .self = law, .is_record = true});
}

const Module star_formation_module = {.keys = &keys,
                                      .resolve = resolve,
                                      .prepare = prepare,
                                      .size = sizeof(Schmidt),
                                      .plan = plan_star_formation};
